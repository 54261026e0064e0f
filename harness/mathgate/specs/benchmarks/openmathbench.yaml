mathgate: 1
description: How reliably an endpoint (--system NAME=URL) makes verified problems for 12 units of Korean middle school.
credit: The OpenMath project's benchmark; the requests are mathgate's own
licence: MIT, for these requests; there is no data to download

kind: generation
repeats: 5
concurrency: 3
timeout: 240

request:
  count: 1  # left out, the server would make three
  dims: [A, C]

matrix:
  modes: [structural, conceptual]
  units:
    - topic: 9수01-01
      grade: 1
      topic_name: 소인수분해
      source_problem_text: 자연수를 소수의 곱으로 나타낸다.
    - topic: 9수01-05
      grade: 3
      topic_name: 제곱근과 실수
      source_problem_text: 제곱근을 구하고 그 크기를 비교한다.
    - topic: 9수02-01
      grade: 1
      topic_name: 문자의 사용과 식의 값
      source_problem_text: 수량 사이의 관계를 문자식으로 쓰고 수를 대입해 계산한다.
    - topic: 9수02-03
      grade: 1
      topic_name: 일차방정식
      source_problem_text: 미지수가 하나인 일차방정식의 해를 찾는다.
    - topic: 9수02-06
      grade: 2
      topic_name: 일차부등식
      source_problem_text: 일차부등식을 만족하는 값의 범위를 찾는다.
    - topic: 9수02-07
      grade: 2
      topic_name: 연립일차방정식
      source_problem_text: 두 일차방정식을 동시에 만족하는 값을 찾는다.
    - topic: 9수02-08
      grade: 3
      topic_name: 다항식의 곱셈과 인수분해
      source_problem_text: 이차식을 전개하거나 일차식의 곱으로 나타낸다.
    - topic: 9수02-09
      grade: 3
      topic_name: 이차방정식
      source_problem_text: 이차방정식의 근을 모두 찾는다.
    - topic: 9수02-10
      grade: 3
      topic_name: 이차방정식의 활용
      source_problem_text: 문장으로 주어진 상황에서 이차방정식을 세워 답을 찾는다.
    - topic: 9수03-02
      grade: 2
      topic_name: 일차함수와 그래프
      source_problem_text: 직선의 기울기와 절편을 식에서 읽어 낸다.
    - topic: 9수03-04
      grade: 3
      topic_name: 이차함수와 그래프
      source_problem_text: 포물선의 꼭짓점과 모양을 식에서 읽어 낸다.
    - topic: 9수04-05
      grade: 3
      topic_name: 삼각비
      source_problem_text: 직각삼각형에서 각과 변의 비를 이용해 길이를 계산한다.
