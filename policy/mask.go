package policy

import "curfew/policy/internal/actions"

// Mask returns text without the credentials, card numbers and the like in it,
// for storing or showing. Mask a text before it is cut short.
func Mask(text string) string { return actions.Mask(text) }
