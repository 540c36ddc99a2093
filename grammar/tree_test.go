package grammar_test

import (
	"fmt"
	"reflect"
	"strings"

	"curfew/ast"
)

// spell writes a tree in a short form: each node's type and its fields that
// are set. Unquoted text is bare, quoted text is in 'quotes', and a word is its
// parts joined by +.
func spell(value reflect.Value) string {
	if value.Kind() == reflect.Interface || value.Kind() == reflect.Pointer {
		return spell(value.Elem())
	}
	switch node := value.Interface().(type) {
	case ast.Literal:
		return node.Text
	case ast.Quoted:
		return "'" + node.Text + "'"
	case ast.Word:
		return spellAll(reflect.ValueOf(node.Parts), "+")
	case ast.Call:
		if node.Assigns == nil && node.Redirects == nil {
			return "<" + spellAll(reflect.ValueOf(node.Args), " ") + ">"
		}
	}
	switch value.Kind() {
	case reflect.Slice:
		return "[" + spellAll(value, " ") + "]"
	case reflect.Struct:
		var fields []string
		for field, content := range value.Fields() {
			switch {
			case field.Anonymous || content.IsZero():
			case content.Kind() == reflect.Bool:
				fields = append(fields, field.Name)
			case content.Kind() == reflect.Uint8:
				fields = append(fields, fmt.Sprint(field.Name, content.Uint()))
			default:
				fields = append(fields, spell(content))
			}
		}
		return value.Type().Name() + "(" + strings.Join(fields, " ") + ")"
	}
	return value.String()
}

func spellAll(values reflect.Value, between string) string {
	var spelled []string
	for _, value := range values.Seq2() {
		spelled = append(spelled, spell(value))
	}
	return strings.Join(spelled, between)
}

// walk visits each node of a tree, parents first.
func walk(value reflect.Value, visit func(ast.Node)) {
	switch value.Kind() {
	case reflect.Pointer:
		if !value.IsNil() {
			visit(value.Interface().(ast.Node))
			walk(value.Elem(), visit)
		}
	case reflect.Interface:
		walk(value.Elem(), visit)
	case reflect.Slice:
		for _, element := range value.Seq2() {
			walk(element, visit)
		}
	case reflect.Struct:
		for _, content := range value.Fields() {
			walk(content, visit)
		}
	}
}
