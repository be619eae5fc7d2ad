x-call: parts_desk.desk:answer
x-pydantic: parts_desk.desk:Reply
