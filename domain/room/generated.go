package room

import (
	"math/rand/v2"
	"strings"
)

// The word lists for generated names are model-written, and chosen so that no
// pairing is an insult.
var (
	adjectives = strings.Fields(`Agile Amber Bold Bouncy Brave Breezy Bright Bubbly Calm Cheery Chipper Clever
		Cosmic Cosy Curious Dandy Dapper Daring Dazzling Eager Fancy Fearless Fluffy Frosty Gallant Gentle Gleeful
		Golden Groovy Happy Honest Jazzy Jolly Keen Kind Lively Lucky Mellow Merry Mighty Minty Nifty Nimble Noble
		Peppy Plucky Polite Quick Radiant Royal Silver Snappy Sparkly Speedy Spry Stellar Sunny Swift Tidy Trusty
		Velvet Witty Zany Zesty`)
	animals = strings.Fields(`Alpaca Axolotl Badger Bison Bumblebee Capybara Cheetah Chipmunk Condor Crane Cricket
		Dolphin Dragon Eagle Falcon Ferret Finch Firefly Flamingo Fox Gazelle Gecko Giraffe Hamster Hedgehog Heron
		Ibis Iguana Jaguar Kangaroo Kestrel Koala Llama Lobster Lynx Magpie Marmot Meerkat Moose Narwhal Newt Ocelot
		Octopus Orca Osprey Otter Owl Panda Parrot Pelican Penguin Platypus Puffin Quokka Rabbit Robin Salmon
		Seahorse Sparrow Tiger Toucan Turtle Wombat Zebra`)
	botNames = strings.Fields(`Beep Bolt Boop Chip Circuit Clank Cog Diode Fuse Gadget Gizmo Pixel Ratchet Rivet
		Servo Socket Sparky Sprocket Tinker Volt Watt Whirr Widget Zap`)
)

func pick(words []string, random *rand.Rand) string { return words[random.IntN(len(words))] }

func generatedName(random *rand.Rand) string {
	return pick(adjectives, random) + " " + pick(animals, random)
}
