x-call: example.parts_desk.desk:answer
x-pydantic: example.parts_desk.desk:Reply
