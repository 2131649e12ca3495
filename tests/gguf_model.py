"""The smallest SmolLM2 in llama.cpp's format, for testing against its real server."""

from pathlib import Path

import gguf
import huggingface_hub
import numpy as np

from companiond_models.convert.weights import Checkpoint

NAME = "HuggingFaceTB/SmolLM2-135M-Instruct"


def write_gguf(path):
    for name in ("config.json", "tokenizer.json", "tokenizer_config.json", "model.safetensors"):
        folder = Path(huggingface_hub.hf_hub_download(NAME, name)).parent
    weights = Checkpoint(folder, "llama")
    config, bpe = weights.config, weights.read_json("tokenizer.json")["model"]
    writer = gguf.GGUFWriter(path, "llama")
    for field, key in {
        "block_count": "num_hidden_layers",
        "context_length": "max_position_embeddings",
        "embedding_length": "hidden_size",
        "feed_forward_length": "intermediate_size",
        "head_count": "num_attention_heads",
        "head_count_kv": "num_key_value_heads",
        "rope_freq_base": "rope_theta",
        "layer_norm_rms_eps": "rms_norm_eps",
        "eos_token_id": "eos_token_id",
    }.items():
        getattr(writer, f"add_{field}")(config[key])
    tokens = sorted(bpe["vocab"], key=bpe["vocab"].get)
    kinds = gguf.TokenType
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types([kinds.CONTROL if t.startswith("<|") else kinds.NORMAL for t in tokens])
    writer.add_token_merges([" ".join(np.atleast_1d(merge)) for merge in bpe["merges"]])
    writer.add_chat_template(weights.read_json("tokenizer_config.json")["chat_template"])

    names = gguf.TensorNameMap(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    head = config["hidden_size"] // config["num_attention_heads"]
    neighbours = np.arange(head).reshape(2, -1).T.ravel()  # llama.cpp rotates adjacent pairs
    for name in weights.names:
        tensor = weights[name]
        if "q_proj" in name or "k_proj" in name:
            tensor = tensor[(np.arange(0, len(tensor), head)[:, None] + neighbours).ravel()]
        tensor = tensor.astype(np.float16) if tensor.ndim > 1 else tensor
        writer.add_tensor(names.get_name(name, (".weight",)), tensor)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
    return path
