# Answers each text with the first fault that PowerShell's parser finds in it. It runs nothing.
function Get-Answer([string] $Text) {
    [Management.Automation.Language.ParseError[]] $faults = @()
    $null = [Management.Automation.Language.Parser]::ParseInput($Text, [ref] $null, [ref] $faults)
    if ($faults) { $faults[0].Message }
}
