//go:build !unix

package config

// isPrivate takes every directory to be the user's, as only Unix has an owner to ask.
func isPrivate(string) bool { return true }
