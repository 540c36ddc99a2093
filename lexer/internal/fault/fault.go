// Package fault turns the panic that ends a scan into its error.
package fault

import "curfew/lexer"

// Of returns the error that a scan has panicked with, or nil if it has not.
// Any other panic is a bug, and goes on.
func Of(recovered any) error {
	switch fault := recovered.(type) {
	case nil:
		return nil
	case *lexer.SyntaxError:
		return fault
	case lexer.LimitError:
		return fault
	}
	panic(recovered)
}
