package main

import (
	"errors"
	"flag"
	"fmt"
	"strconv"
	"strings"
	"time"

	"parlor/cmd/parlor/internal/app"
)

const (
	day            = 24 * time.Hour
	maxBackupEvery = 365 * day
	maxBackupKeep  = 10_000
)

func scheduleFlags(flags *flag.FlagSet, b *app.Backups) {
	b.Every = day
	flags.StringVar(&b.Dir, "backup-dir", "", "the `folder` for scheduled backups (default: none are made)")
	flags.Func("backup-every", "the `time` from one backup to the next, such as 30m, 6h or 7d (default 24h)", func(text string) (err error) {
		text = strings.ToLower(strings.ReplaceAll(text, " ", ""))
		if count, inDays := strings.CutSuffix(text, "d"); inDays {
			var days uint64
			days, err = strconv.ParseUint(count, 10, 16)
			b.Every = time.Duration(days) * day //nolint:gosec // It has 16 bits.
		} else {
			b.Every, err = time.ParseDuration(text)
		}
		if err != nil || b.Every < time.Second || b.Every > maxBackupEvery {
			return errors.New("it must be a time such as 30m, 6h or 7d, from 1s to 365d")
		}
		return nil
	})
	flags.IntVar(&b.Keep, "backup-keep", 7, "how many good backups to keep")
}

func checkSchedule(flags *flag.FlagSet, b app.Backups) error {
	if b.Dir == "" {
		return needs(flags, "backup-dir", "backup-every", "backup-keep")
	}
	if b.Keep < 1 || b.Keep > maxBackupKeep {
		return fmt.Errorf("--backup-keep must be from 1 to %d", maxBackupKeep)
	}
	return nil
}
