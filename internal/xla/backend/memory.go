package backend

import (
	"context"
	"os"

	"github.com/KimMachineGun/automemlimit/memlimit"
	"github.com/gomlx/compute"
)

// cgroupLimit is a variable so that tests can stand in for a container.
var cgroupLimit = memlimit.FromCgroup

// HostMemory returns the bytes that this process may use: the machine's, or fewer if Slurm or a
// container limits them. It is zero if that is not known.
func HostMemory() float64 {
	total, _ := memlimit.FromSystem() // zero if it fails
	limit, err := cgroupLimit()
	if err != nil { // there is no limit
		return float64(total)
	}
	return float64(min(total, limit))
}

// Room is the memory in which training steps run.
type Room struct {
	// Cards counts the cards. It is zero if steps run in the host's memory.
	Cards int
	// Bytes is the memory of the host, or of one card. It is zero if that is not known.
	Bytes float64
}

// cardShare is the part of a card's memory that XLA's allocator takes at most.
const cardShare = 0.75

func (c card) room() Room {
	if c.memory == 0 { // there is no card, or it shares the host's memory
		return Room{Bytes: HostMemory()}
	}
	return Room{Cards: c.count, Bytes: cardShare * c.memory}
}

// StepRoom returns the room of the process's backend. If that is not open yet, it installs nothing
// and goes by the card that Open would try.
func StepRoom() Room {
	shared.Lock()
	opened := shared.backend
	shared.Unlock()
	if opened != nil {
		return opened.card.room()
	}
	config := os.Getenv(compute.ConfigEnvVar)
	name, _ := cudaConfig(config)
	if name == "" && !leavesChoice(config) {
		return card{}.room()
	}
	c, _ := nvidiaCard(context.Background())
	return c.room()
}
