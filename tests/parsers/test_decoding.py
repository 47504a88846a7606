from running import embedded_model

from thinkcheck.engines.builtin.registry import PARSERS


def test_spaces_stay_where_the_tokenizer_asks_to_clean_them_up():
    """SmolLM3's tokenizer asks for it. Transformers 4 obeys, and 5 does when pressed."""
    model = embedded_model("smollm3")
    model.tokenizer.clean_up_tokenization_spaces = True
    model.tokenizer.clean_up_tokenization_spaces_for_bpe_even_though_it_will_corrupt_output = True
    parser = PARSERS.load("smollm3")(model.tokenizer, chat_template_kwargs={})
    text = "It is n't Oslo , is it ?"
    assert parser.decode(model.encode(text)) == text


def test_content_ids_keep_a_replacement_character_whole():
    """Its last byte alone decodes to the same text."""
    model = embedded_model("qwen3")
    parser = PARSERS.load("qwen3")(model.tokenizer, chat_template_kwargs={})
    answer = model.encode("\ufffd\ufffdOslo")
    assert parser.extract_content_ids(model.encode("<think>Hm</think>") + answer) == answer
