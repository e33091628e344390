package backend

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
)

// gpu describes an NVIDIA GPU. A number that the driver does not tell is zero.
type gpu struct {
	name, uuid string
	version    string  // the driver's
	driver     int     // its major version
	capability float64 // NVIDIA's compute capability, such as 7.5
	memory     float64 // in bytes
	// count is the number of GPUs that this one stands for.
	count int
	// only lists their UUIDs, if there are other GPUs that must be hidden.
	only string
}

// The oldest driver and the oldest GPU that JAX's plugin for CUDA 12 supports.
const oldestDriver, oldestCapability = 525, 5.2

// cuda13Driver is the first driver that runs CUDA 13.
const cuda13Driver = 580

// anyGPU has the plugin that every driver and every GPU runs.
var anyGPU = gpu{driver: oldestDriver, capability: oldestCapability}

// cuda is the newest major version of CUDA that both the driver and the GPU run.
func (c gpu) cuda() int {
	if c.driver >= cuda13Driver && c.capability >= 7.5 {
		return 13
	}
	return 12
}

// check returns an error if no plugin could use the GPU.
func (c gpu) check() error {
	if c.driver < oldestDriver {
		return fmt.Errorf("the driver has version %d, and CUDA 12 needs %d", c.driver, oldestDriver)
	}
	if c.capability > 0 && c.capability < oldestCapability {
		return fmt.Errorf("the %s has compute capability %.1f, and XLA needs %.1f", c.name, c.capability, oldestCapability)
	}
	return nil
}

// nvidiaGPU describes the GPUs that this process will use. A program is compiled for one model of GPU,
// and others refuse it. So of several models it takes the one with the most memory in all.
func nvidiaGPU(ctx context.Context) (c gpu, found bool) {
	gpus := visible(listGPUs(ctx))
	if len(gpus) == 0 {
		return gpu{}, false
	}
	memoryOf := map[string]float64{}
	for _, one := range gpus {
		memoryOf[one.name] += one.memory
	}
	c = slices.MaxFunc(gpus, func(a, b gpu) int { return cmp.Compare(memoryOf[a.name], memoryOf[b.name]) })
	var uuids []string
	for _, one := range gpus {
		if one.name == c.name {
			uuids = append(uuids, one.uuid)
		}
	}
	c.count = len(uuids)
	if c.count < len(gpus) && !isSlice(os.Getenv(visibleDevices)) {
		c.only = strings.Join(uuids, ",")
	}
	return c, true
}

const visibleDevices = "CUDA_VISIBLE_DEVICES"

// isSlice holds for a list of MIG slices. The query does not tell which GPU one belongs to.
func isSlice(list string) bool { return strings.HasPrefix(list, "MIG-") }

// hideOthers keeps CUDA from the GPUs of other models. It must come before the plugin is loaded.
func (c gpu) hideOthers(notices io.Writer) error {
	if c.only == "" {
		return nil
	}
	fmt.Fprintf(notices, "Notice: the GPUs are of several models, so only the %s is used. %s chooses another.\n", c.name, visibleDevices)
	return os.Setenv(visibleDevices, c.only)
}

// listGPUs asks the driver for all of its GPUs.
func listGPUs(ctx context.Context) (gpus []gpu) {
	ask := func(fields string) ([]byte, error) {
		return exec.CommandContext(ctx, "nvidia-smi", "--query-gpu="+fields, "--format=csv,noheader,nounits").Output()
	}
	output, err := ask("name,driver_version,uuid,memory.total,compute_cap")
	if err != nil { // an old driver refuses the last field, and its user should still hear that it is too old
		output, err = ask("name,driver_version,uuid,memory.total")
	}
	if err != nil {
		return nil
	}
	for line := range strings.Lines(string(output)) {
		var fields [5]string
		copy(fields[:], strings.Split(strings.TrimSpace(line), ", "))
		c := gpu{name: fields[0], version: fields[1], uuid: fields[2]}
		if _, err := fmt.Sscanf(c.version, "%d", &c.driver); err != nil {
			continue // a warning
		}
		mebibytes, _ := strconv.ParseFloat(fields[3], 64) // "[N/A]" if the GPU shares the host's memory
		c.memory = mebibytes * (1 << 20)
		c.capability, _ = strconv.ParseFloat(fields[4], 64)
		gpus = append(gpus, c)
	}
	return gpus
}

// visible follows CUDA_VISIBLE_DEVICES as CUDA does. It lists positions or the starts of UUIDs, and
// ends at the first entry that names no GPU. So an empty value, or -1, hides them all.
func visible(gpus []gpu) (shown []gpu) {
	list, set := os.LookupEnv(visibleDevices)
	if !set || isSlice(list) {
		return gpus
	}
	for entry := range strings.SplitSeq(list, ",") {
		entry = strings.TrimSpace(entry)
		at, err := strconv.Atoi(entry)
		if err != nil {
			at = slices.IndexFunc(gpus, func(c gpu) bool { return entry != "" && strings.HasPrefix(c.uuid, entry) })
		}
		if at < 0 || at >= len(gpus) {
			break
		}
		shown = append(shown, gpus[at])
	}
	return shown
}
