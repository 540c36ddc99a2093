package approvals

import (
	"errors"
	"fmt"
	"os"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"curfew/policy/action"
)

const key = "0123abcd-the-rest-of-the-digest"

func use(t *testing.T, s Store, key string) action.Status {
	t.Helper()
	approval, err := s.Use(key, action.Approval{Call: "rm a"})
	if err != nil {
		t.Error(err)
	}
	return approval.Status
}

func approved(t *testing.T) Store {
	t.Helper()
	s := Store{StateDir: t.TempDir(), Now: time.Now()}
	use(t, s, key)
	if _, err := s.Answer("0123ABCD", action.Approved); err != nil {
		t.Fatal(err)
	}
	return s
}

func TestOneOfManyCallsUsesAnApproval(t *testing.T) {
	s := approved(t)
	var through atomic.Int32
	var calls sync.WaitGroup
	for range 50 {
		calls.Go(func() {
			if use(t, s, key) == action.Approved {
				through.Add(1)
			}
		})
	}
	calls.Wait()
	if list, _ := s.List(); through.Load() != 1 || len(list) != 1 || list[0].Status != action.Pending {
		t.Errorf("%d calls got through, and %v wait", through.Load(), list)
	}
}

func TestEachHookLetsAnApprovedCallThroughOnce(t *testing.T) {
	for _, third := range [][2]string{{"first", "user"}, {"second", "plugin"}, {"", ""}} {
		s := approved(t)
		ask := func(call, hook string) action.Status {
			s.Call, s.Hook = call, hook
			return use(t, s, key)
		}
		if ask("first", "user") != action.Approved || ask("first", "project") != action.Approved {
			t.Error("one of two hooks held the call back")
		}
		if list, _ := s.List(); len(list) > 0 || ask(third[0], third[1]) != action.Pending {
			t.Errorf("the approval still holds for %q", third)
		}
	}
}

func TestAnApprovalLapsesAfterAnHour(t *testing.T) {
	for age, want := range map[time.Duration]action.Status{59 * time.Minute: action.Approved, time.Hour: action.Pending} {
		s := approved(t)
		if s.Now = s.Now.Add(age); use(t, s, key) != want {
			t.Errorf("after %s the call is not %s", age, want)
		}
	}
}

func TestAnApprovalIsForOneCall(t *testing.T) {
	if got := use(t, approved(t), key+"-of-another-call"); got != action.Pending {
		t.Errorf("another call with the same id is %s", got)
	}
}

func TestADamagedRecordApprovesNothing(t *testing.T) {
	s := approved(t)
	if err := os.Truncate(s.path(key[:idLength]), 80); err != nil {
		t.Fatal(err)
	}
	if got := use(t, s, key); got != action.Pending {
		t.Errorf("the call is %s", got)
	}
}

func TestOnlyAWaitingCallCanBeAnswered(t *testing.T) {
	s := Store{StateDir: t.TempDir(), Now: time.Now()}
	if err := s.SetEvent(key, "event-1"); err != nil || s.Event(key) != "event-1" {
		t.Fatalf("the event is %q, %v", s.Event(key), err)
	}
	for _, id := range []string{key[:idLength], "ffffffff", "../../x1", ""} {
		if _, err := s.Answer(id, action.Approved); !errors.Is(err, ErrUnknown) {
			t.Errorf("%q: got %v", id, err)
		}
	}
}

func TestTheStoreIsBoundedAndKeepsApprovals(t *testing.T) {
	s := approved(t)
	for i := range maxWaiting + 5 {
		use(t, s, fmt.Sprintf("%08x-digest", i))
	}
	if list, _ := s.List(); len(list) != maxWaiting+1 || use(t, s, key) != action.Approved {
		t.Errorf("%d calls are kept", len(list))
	}
}
