package account

import (
	"context"
	"errors"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
)

func TestPasswordHashes(t *testing.T) {
	hash := hashPassword("crème brûlée")
	if !strings.HasPrefix(hash, "$argon2id$v=19$m=19456,t=2,p=1$") || hash == hashPassword("crème brûlée") {
		t.Errorf("%s is not a salted Argon2id hash", hash)
	}
	cheaper := hashCost{memoryKiB: 64, passes: 1, lanes: 1}.hash("older cost", []byte("some salt"))
	for _, c := range []struct {
		password, hash string
		want           bool
	}{
		{"cre\u0300me bru\u0302le\u0301e", hash, true},
		{"Crème brûlée", hash, false},
		{"older cost", cheaper, true},
		{"older cost", strings.Replace(cheaper, "t=1", "t=0", 1), false},
		{"", "", false},
	} {
		if got := passwordMatches(c.password, c.hash); got != c.want {
			t.Errorf("%q against %q: got %v", c.password, c.hash, got)
		}
	}
}

func TestHashingIsBoundedAndAddressesTakeTurns(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		queue, release := newHashQueue(), make(chan struct{})
		var running, refused atomic.Int64
		var served atomic.Bool
		var all sync.WaitGroup
		send := func(address string, n int) {
			for range n {
				all.Go(func() {
					err := queue.do(context.Background(), address, func() error {
						running.Add(1)
						served.CompareAndSwap(false, address == "home")
						<-release
						return nil
					})
					if errors.Is(err, errHashQueueFull) {
						refused.Add(1)
					}
				})
			}
			synctest.Wait()
		}
		send("flood", maxHashesPerAddress+5)
		send("home", 1)
		if n := running.Load(); n < 1 || n > maxHashesAtOnce || refused.Load() != 5 {
			t.Errorf("%d ran at once, and %d were refused", n, refused.Load())
		}
		send("another flood", maxHashesInFlight-maxHashesPerAddress)
		if refused.Load() != 6 {
			t.Errorf("with one more than there is room for, %d were refused in all", refused.Load())
		}
		release <- struct{}{}
		if synctest.Wait(); !served.Load() {
			t.Error("a login from another address waits behind the flood")
		}
		close(release)
		if all.Wait(); len(queue.addresses) != 0 || queue.inFlight != 0 {
			t.Errorf("%d addresses and %d hashes are left", len(queue.addresses), queue.inFlight)
		}
	})
}

func TestOneAccountCannotLogInWithoutEnd(t *testing.T) {
	now, d := time.Date(2027, 1, 8, 12, 0, 0, 0, time.UTC), newLoginLimits()
	for i := range loginBurst + 1 {
		if err := d.matched("ann", now); (err == nil) != (i < loginBurst) {
			t.Fatalf("login %d: %v", i+1, err)
		}
	}
	if err := errors.Join(d.matched("bob", now), d.matched("ann", now.Add(loginEvery))); err != nil {
		t.Error(err)
	}
}

func TestGuessingLocksOutNoBystander(t *testing.T) {
	now := time.Date(2027, 1, 8, 12, 0, 0, 0, time.UTC)
	d := newLoginLimits()
	expect := func(what string, g guess, admitted bool) {
		t.Helper()
		if got := d.admit(g, now) == nil; got != admitted {
			t.Errorf("%s: admitted is %v", what, got)
		}
	}
	for range guessBurst {
		d.missed(guess{"office", "ann"}, now)
	}
	expect("the guesser", guess{"office", "ann"}, false)
	expect("the owner at home", guess{"home", "ann"}, true)

	for i := range addressGuessBurst {
		d.missed(guess{"office", strings.Repeat("x", i)}, now)
	}
	expect("a second guess from an address that tries every name", guess{"office", "x"}, false)
	expect("a colleague", guess{"office", "bob"}, true)

	for i := range nameGuessBurst {
		d.missed(guess{strings.Repeat("x", i), "cat"}, now)
	}
	expect("a guess from yet another address", guess{"elsewhere", "cat"}, false)

	now = now.Add(guessEvery)
	expect("the guesser, later", guess{"office", "ann"}, true)
}
