# The commands that PowerShell's parser finds in each text of a JSON list, or null for an error. It only parses them.
# Each element is its start and, for a constant, `=` and its value.
using namespace System.Collections.Generic
using namespace System.Management.Automation.Language
using namespace System.Text.Json
param($From, $To)
$ErrorActionPreference = 'Stop'
[Func[Ast, bool]]$isCommand = { $args[0] -is [CommandAst] }
$results = [List[object]]::new()
foreach ($text in [JsonSerializer]::Deserialize([IO.File]::ReadAllText($From), [string[]])) {
    $errors = $commands = $null
    $tree = [Parser]::ParseInput($text, [ref]$null, [ref]$errors)
    if ($errors.Length -eq 0) {
        $commands = [List[object]]::new()
        foreach ($command in $tree.FindAll($isCommand, $true)) {
            $elements = [List[object]]::new()
            foreach ($element in $command.CommandElements) {
                $constant = if ($element -is [StringConstantExpressionAst]) { '=' + $element.Value } else { '' }
                $elements.Add([Tuple[int, string]]::new($element.Extent.StartOffset, $constant))
            }
            $commands.Add($elements)
        }
    }
    $results.Add($commands)
}
[IO.File]::WriteAllText($To, [JsonSerializer]::Serialize($results, [List[object]]))
