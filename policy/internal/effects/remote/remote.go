// Package remote says what a command does to other systems: what it uploads,
// mails, or deletes there.
package remote

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"curfew/expand/trace"
	"curfew/internal/argv"
	"curfew/policy/internal/usage"
)

// An Effect is one thing that a command does to another system.
type Effect struct {
	Kind Kind
	// Count is the number of files or recipients, or 0 if the command does not show it.
	Count int
	// Sweeping is set for a delete of a whole tree or class of things.
	Sweeping bool
}

// A Kind says what an [Effect] is.
type Kind uint8

// The kinds of effect.
const (
	Fetch Kind = iota // it only reads
	Upload
	Mail
	Delete
	Rewrite // a push that overwrites or deletes a branch
)

// Of returns what a command does to other systems. For git, see [Git].
func Of(command *trace.Command) []Effect {
	if command.Code != nil && command.Code.Kind == trace.InlineCode {
		return ofCode(command.Code.Text.String())
	}
	switch name, args := usage.Tool(command); name {
	case "curl":
		return curl(args).effects()
	case "wget":
		return wget(args).effects()
	case "http", "https", "xh":
		return httpie(args).effects()
	case "invoke-webrequest", "invoke-restmethod":
		return webCmdlet(command).effects()
	case "mail", "mailx", "s-nail", "sendmail", "swaks", "msmtp", "ssmtp", "mutt", "neomutt", "send-mailmessage":
		return mail(command)
	case "scp", "rsync", "rclone":
		return copying(name, args)
	case "sftp":
		return sftp(command)
	case "gh":
		if len(args) > 0 && args[0].Is("api") {
			return ghAPI(args[1:]).effects()
		}
		return service(name, args)
	default:
		return service(name, args)
	}
}

var mailOptions = argv.Table{Style: argv.Grouped, Spec: "s= a= A= r= f= F= S= C= o= server="}

// mail counts the recipients, which sendmail -t takes from the message.
func mail(command *trace.Command) []Effect {
	if len(command.Args) == 1 && command.Stdin == nil || hasAny(command.Args, "--help", "--version", "-V") {
		return nil
	}
	count := recipients(command.Args[1:])
	if count == 0 && !command.Builtin {
		count = len(mailOptions.Parse(command.Args[1:]).Operands) // the names of local users
	}
	if count == 0 && command.Stdin != nil {
		head, _, _ := strings.Cut(command.Stdin.String(), "\n\n")
		for line := range strings.Lines(head) {
			if name, value, _ := strings.Cut(strings.ToLower(line), ":"); name == "to" || name == "cc" || name == "bcc" {
				count += len(Addresses(value))
			}
		}
	}
	return []Effect{{Kind: Mail, Count: count}}
}

var address = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[\w.+%'-]+@[\w-]+(?:\.[\w-]+)+`) })

// Addresses returns the mail addresses in a text.
func Addresses(text string) []string {
	if !strings.Contains(text, "@") {
		return nil
	}
	return address().FindAllString(text, -1)
}

// recipients counts the addresses among some arguments, without the sender's
// and those in the subject or the text.
func recipients(args []trace.Word) int {
	others := []string{"-f", "-r", "-s", "-u", "--from", "--mail-from", "--subject", "--text", "--html", "--body", "--user", "--auth-user",
		"--from-email-address", "--source", "--reply-to-addresses", "--message", "-From", "-Subject", "-Body", "-ReplyTo"}
	var found []string
	for i := 0; i < len(args); i++ {
		text := args[i].String()
		switch name, _, attached := strings.Cut(text, "="); {
		case slices.Contains(others, text):
			i++
		case !attached || !slices.Contains(others, name) && name != "from":
			found = append(found, Addresses(sender().ReplaceAllString(text, ""))...)
		}
	}
	slices.Sort(found)
	return len(slices.Compact(found))
}

// sender matches the sender in the JSON that the mail APIs take.
var sender = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)"from"\s*:\s*(?:"[^"]*"|\{[^}]*\})`) })

// ofCode looks in an interpreter's inline code for the ways of sending a message.
func ofCode(code string) []Effect {
	switch {
	case strings.Contains(code, "smtplib") || strings.Contains(code, "nodemailer") || namesMailService(code):
		return []Effect{{Kind: Mail}}
	case strings.Contains(code, "hooks.slack.com"):
		return []Effect{{Kind: Upload}}
	}
	return nil
}

func namesMailService(text string) bool {
	services := []string{"api.sendgrid.com", "api.eu.sendgrid.com", "api.mailgun.net", "api.eu.mailgun.net", "api.resend.com", "api.postmarkapp.com"}
	return slices.ContainsFunc(services, func(host string) bool { return strings.Contains(strings.ToLower(text), host) })
}

func hasAny(args []trace.Word, texts ...string) bool {
	return slices.ContainsFunc(args, func(arg trace.Word) bool { return slices.Contains(texts, arg.String()) })
}
