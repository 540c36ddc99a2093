package action_test

import (
	"fmt"

	"curfew/policy/action"
)

func ExampleAction() {
	fmt.Println(action.Action{Kind: action.Delete, Destination: action.Internal, Resource: "shell", Records: 100})
	// Output: DELETE_DATA to INTERNAL on shell, 100 records
}
