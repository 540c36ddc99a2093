# Follows a driver. Texts come on descriptor 3 and answers go to descriptor 4, each
# as a line of base64, so that no program's input or output gets among them.
[IO.StreamReader] $texts = [IO.StreamReader]::new('/dev/fd/3')
[IO.StreamWriter] $answers = [IO.StreamWriter]::new('/dev/fd/4')
while ($null -ne ($line = $texts.ReadLine())) {
    [string] $answer = Get-Answer ([Text.Encoding]::UTF8.GetString([Convert]::FromBase64String($line)))
    $answers.WriteLine([Convert]::ToBase64String([Text.Encoding]::UTF8.GetBytes($answer)))
    $answers.Flush()
}
