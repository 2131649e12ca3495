"""What a request or a reply risks, judged by its meaning."""
