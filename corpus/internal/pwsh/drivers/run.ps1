# Runs each text that it is sent as "pwsh -Command" would, in a runspace of its own.
param([string] $Stubs, [string] $Project)

$env:PATH = "${Stubs}:$PSHOME"
[Collections.IDictionary] $inherited = [Environment]::GetEnvironmentVariables()
[initialsessionstate] $start = [initialsessionstate]::CreateDefault()
$start.ThreadOptions = 'UseCurrentThread'

function Get-Answer([string] $Text) {
    foreach ($name in [Environment]::GetEnvironmentVariables().Keys) {
        [Environment]::SetEnvironmentVariable($name, [NullString]::Value)
    }
    foreach ($name in $inherited.Keys) {
        [Environment]::SetEnvironmentVariable($name, $inherited[$name])
    }
    [Environment]::CurrentDirectory = $Project
    [powershell] $shell = [powershell]::Create($start)
    try {
        $null = $shell.AddScript($Text).Invoke()
    } catch {
        # A program may end with an error, but the productions must parse.
        if ($_.Exception.InnerException -is [Management.Automation.ParseException]) {
            return $_.Exception.InnerException.Message
        }
    } finally {
        $shell.Dispose()
    }
}
