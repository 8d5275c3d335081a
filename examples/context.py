"""Tell the model today's date with each prompt."""

import time

from hookonce import approve, context, read, respond

event = read()
if event.event == "prompt:submit":
    respond(context(f"Today is {time.strftime('%Y-%m-%d')}."))
else:
    respond(approve())
