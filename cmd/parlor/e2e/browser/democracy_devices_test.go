package browser_test

import (
	"testing"
	"time"

	"parlor/cmd/parlor/internal/apptest"
)

func TestDemocracyOnTwoDevicesAndPressedTwice(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	voters := s.RegisterVoters("Ann", "Bob", "Cat")
	s.PlayDay(voters, "rock", "rock", "paper")
	phone, laptop := loggedInPhone(t, s, "Ann"), loggedInPhone(t, s, "Ann")

	phone.Click("[value=paper]").Click("#cast").See("#voted", "Your vote is in")
	laptop.Click("[value=rock]").Click("#cast").See("legend", "You voted for paper").Inspect("democracy-second-vote")

	phone.Fill("[name=points]", "1").Eval(`(press => (press(), setTimeout(press, 200)))(() => document.querySelector("#boost").click())`)
	phone.See("#spend .done", "Spent").See("#points", "4 points")
	laptop.Eval(`dispatchEvent(new Event("focus"))`)
	laptop.See(".spenders", "Boosted 1").See("#points", "4 points")

	laptop.Open(s.URL + "/democracy/profile").Click("#switch button")
	laptop.See("#points", "0 points")
	s.Advance(24 * time.Hour)
	phone.See("h1", "Day 3").See("#earned", "Your paper").Inspect("democracy-next-day")
	if record := s.DemocracyView(voters[0]).You.Record; record.Spent != 1 || record.Switches != 1 {
		t.Errorf("the record is %+v", record)
	}
	phone.Open(s.URL+"/democracy/history").See("#diary-1 time", "JAN 8, 2027")
}
