using System.Text.Json.Nodes;

JsonNode payload = JsonNode.Parse(Console.OpenStandardInput())!;
bool isRefused = (string?)payload["hook_event_name"] switch
{
    "PreToolUse" => Has("tool_input", "command", "git push --force") || Has("tool_input", "content", "PRIVATE KEY"),
    "PostToolUse" => Has("tool_response", "stdout", "PRIVATE KEY"),
    _ => false,
};
if (isRefused)
{
    Console.Write(new JsonObject { ["decision"] = "block", ["reason"] = "Refused by policy." }.ToJsonString());
}

bool Has(string outer, string inner, string text) => ((string?)payload[outer]?[inner])?.Contains(text) == true;
