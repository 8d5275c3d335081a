// Reminds the model of a convention with each prompt.
using Hookonce;

Hook.Respond(Hook.Read().Event == Events.PromptSubmit ? Answer.Context("This project uses pnpm.") : Answer.Approve());
