package account

import (
	"context"
	"errors"
	"testing"
	"time"

	"parlor/domain"
	"parlor/domain/accounts"
)

var ann = loginRequest{Username: "Ann", Password: "correct horse"}

func serviceWithAnn(t *testing.T) (*service, *accounts.Account) {
	t.Helper()
	site, _ := newTestServer(t)
	s := site.service
	if _, err := s.signUp(t.Context(), caller{}, signUpRequest{Username: ann.Username, Password: ann.Password}); err != nil {
		t.Fatal(err)
	}
	me, err := s.accountNamed(t.Context(), ann.Username)
	if err != nil {
		t.Fatal(err)
	}
	return s, me
}

func TestALoginThatRacesItsAccountsDeletionLeavesNoMember(t *testing.T) {
	s, _ := serviceWithAnn(t)
	enrolled := true
	s.game.Leave = func(context.Context, string) error {
		enrolled = false
		return nil
	}
	s.game.Enrol = func(ctx context.Context, account string) error {
		enrolled = true
		return s.send(ctx, operator, accounts.Remove{Account: account})
	}
	if token, err := s.logIn(t.Context(), caller{}, ann); enrolled || token != "" || !errors.Is(err, accounts.ErrWrongLogin) {
		t.Errorf("enrolled: %t, token %q, error %v", enrolled, token, err)
	}
}

func TestAPasswordThatWentStaleWhileItWaitedForHashingIsRefused(t *testing.T) {
	steps := map[string]func(context.Context, *service, *accounts.Account) error{
		"login": func(ctx context.Context, s *service, _ *accounts.Account) error {
			_, err := s.logIn(ctx, caller{}, ann)
			return err
		},
		"change": func(ctx context.Context, s *service, me *accounts.Account) error {
			return s.changePassword(ctx, caller{}, me, passwordRequest{Password: ann.Password, NewPassword: "battery staple"})
		},
	}
	rivals := map[string]func(accounts.Credentials) domain.Command{
		"change": func(c accounts.Credentials) domain.Command {
			return accounts.ChangePassword{Checked: c, PasswordHash: "another"}
		},
		"deletion": func(c accounts.Credentials) domain.Command { return accounts.Delete{Checked: c} },
	}
	for stepName, step := range steps {
		for rivalName, rival := range rivals {
			t.Run(stepName+" after "+rivalName, func(t *testing.T) {
				s, me := serviceWithAnn(t)
				checked, err := s.checkPassword(t.Context(), caller{}, ann.Username, ann.Password)
				if err != nil {
					t.Fatal(err)
				}
				queue := s.limits.hashing
				for range cap(queue.running) {
					queue.running <- struct{}{}
				}
				outcome := make(chan error)
				go func() { outcome <- step(t.Context(), s, me) }()
				// Once it is in the queue, it has read the stored hash.
				for queued := 0; queued == 0; time.Sleep(time.Millisecond) {
					queue.mu.Lock()
					queued = queue.inFlight
					queue.mu.Unlock()
				}
				if err := s.send(t.Context(), domain.Viewer{}, rival(checked)); err != nil {
					t.Error(err)
				}
				<-queue.running
				if err := <-outcome; !errors.Is(err, accounts.ErrWrongLogin) {
					t.Errorf("it ends in %v", err)
				}
			})
		}
	}
}
