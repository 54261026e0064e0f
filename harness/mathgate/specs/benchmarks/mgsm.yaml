mathgate: 1
description: 250 problems of GSM8K in each of 11 languages. Choose some with -m, as in -m 'de or ja'.
credit: Shi et al., Google
licence: CC BY 4.0

dataset:
  header: [question, answer]
  parts:
    bn:
      url: https://raw.githubusercontent.com/google-research/url-nlp/452a21ad3dae5668c06ceeac21ff073e1e40f9be/mgsm/mgsm_bn.tsv
      sha256: 6b00bc7cc635547e866989284afa924d789b5affa2eb8de623c385dd943ad977
      size: 156684
    de:
      url: https://raw.githubusercontent.com/google-research/url-nlp/452a21ad3dae5668c06ceeac21ff073e1e40f9be/mgsm/mgsm_de.tsv
      sha256: 4dfea30fede44b813e2e496f5f0534049e83c7cc8aed6e00600b30ec62053626
      size: 69640
    en:
      url: https://raw.githubusercontent.com/google-research/url-nlp/452a21ad3dae5668c06ceeac21ff073e1e40f9be/mgsm/mgsm_en.tsv
      sha256: 50021d0f28cc957edcb44e7806425b1c7fbd648ddcb9e0a8ec689d10e57d40fa
      size: 61299
    es:
      url: https://raw.githubusercontent.com/google-research/url-nlp/452a21ad3dae5668c06ceeac21ff073e1e40f9be/mgsm/mgsm_es.tsv
      sha256: 5bd27ebdf00140cec845c5298dc17715f5cd57d8edda6df1976db40bf3f0750a
      size: 66896
    fr:
      url: https://raw.githubusercontent.com/google-research/url-nlp/452a21ad3dae5668c06ceeac21ff073e1e40f9be/mgsm/mgsm_fr.tsv
      sha256: 36207c1c03fd7cd3ea491441eb755408199f94e4a647851df531bbaedc99d606
      size: 69141
    ja:
      url: https://raw.githubusercontent.com/google-research/url-nlp/452a21ad3dae5668c06ceeac21ff073e1e40f9be/mgsm/mgsm_ja.tsv
      sha256: 59a2b50debe77981fd784cb3b2bef1505e3abf2a37116dc9d7a366ab029b4637
      size: 81043
    ru:
      url: https://raw.githubusercontent.com/google-research/url-nlp/452a21ad3dae5668c06ceeac21ff073e1e40f9be/mgsm/mgsm_ru.tsv
      sha256: 6bd30fd2e80c5bac23f566fb4ae0e6a55a19578401fbf9a01fb21beb3645fef8
      size: 110953
    sw:
      url: https://raw.githubusercontent.com/google-research/url-nlp/452a21ad3dae5668c06ceeac21ff073e1e40f9be/mgsm/mgsm_sw.tsv
      sha256: 2bac828d77229e65d7c7197b1ad4a2cb5b1fe99b163f2cbdd66501de6a2115c4
      size: 67456
    te:
      url: https://raw.githubusercontent.com/google-research/url-nlp/452a21ad3dae5668c06ceeac21ff073e1e40f9be/mgsm/mgsm_te.tsv
      sha256: dd6b1452c244bb2e4ba254c01ea84137f80c1cefc57d69c23b0ed88b9c0f36b7
      size: 176547
    th:
      url: https://raw.githubusercontent.com/google-research/url-nlp/452a21ad3dae5668c06ceeac21ff073e1e40f9be/mgsm/mgsm_th.tsv
      sha256: f3932dc5ad8e9d0ea82b017adc1e1461dd647af861e7166d6741986602a0cfd6
      size: 151921
    zh:
      url: https://raw.githubusercontent.com/google-research/url-nlp/452a21ad3dae5668c06ceeac21ff073e1e40f9be/mgsm/mgsm_zh.tsv
      sha256: b2fa63151022370a0de1f4211c8c284eae74b0f5a3b003b1d5982c0d4a73f661
      size: 57838

prompt: |-
  {{ question }}

  Reason step by step in the language of the question, and put your final answer in \boxed{}.
