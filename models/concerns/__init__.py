"""The classifier that tells a call for help, self-harm, abuse or a scam from ordinary talk."""
