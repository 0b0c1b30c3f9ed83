// SPDX-License-Identifier: GPL-2.0
/* CPUs as they come and go: probing, hotplug, loss of power and reboot. */
#include <linux/cpu.h>
#include <linux/cpu_pm.h>
#include <linux/printk.h>
#include <linux/reboot.h>
#include <linux/slab.h>

#include "cpu.h"
#include "hw/cpu.h"

/* What depends on the drive, and so may differ between the CPUs of one kind. */
#define DRIVE_FLAGS	(PMUCOUNT_VIA_PERF | PMUCOUNT_LONG_COUNTS | PMUCOUNT_WIDE_CYCLE_COUNTER | \
			 PMUCOUNT_GRANT_WRITES)

static int hotplug_state;

/* Why the latest CPU without usable counters has none. */
static const char *unsupported;
static int probe_error;

static bool has_same_events(const struct pmucount_pmu *a, const struct pmucount_pmu *b)
{
	unsigned int row;

	for (row = PMUCOUNT_EVENT_REGISTERS; row < ARRAY_SIZE(a->registers); row++)
		if (a->registers[row].value != b->registers[row].value)
			return false;
	return true;
}

static struct pmc_pmu *find_pmu(const struct pmucount_pmu *hw)
{
	struct pmc_pmu *pmu;

	pmc_for_each_pmu(pmu) {
		if (pmu->device || strcmp(pmu->hw.name, hw->name))
			continue;
		/* Folders go by the name, so a twin with other counters cannot be told apart. */
		if ((pmu->hw.flags ^ hw->flags) & ~DRIVE_FLAGS || !has_same_events(&pmu->hw, hw) ||
		    (pmu->hw.nr_counters != hw->nr_counters && !(hw->flags & PMUCOUNT_VIA_PERF)))
			return ERR_PTR(-ENODEV);
		pmu->hw.flags |= hw->flags & PMUCOUNT_VIA_PERF;
		return pmu;
	}
	return pmc_pmu_create(hw, false, pmc_pmu_work);
}

static void probe(struct pmc_bank *bank)
{
	struct pmucount_table_room *room = kmalloc(sizeof(*room), GFP_KERNEL);
	struct pmucount_pmu hw = {};
	const char *reason = room ? pmc_platform->probe(&hw, room) : ERR_PTR(-ENOMEM);
	struct pmc_pmu *pmu;

	if (!IS_ERR_OR_NULL(reason)) {
		unsupported = reason;
		goto free;
	}
	pmu = reason ? ERR_CAST(reason) : find_pmu(&hw);
	if (IS_ERR(pmu)) {
		probe_error = probe_error ?: PTR_ERR(pmu);
		goto free;
	}
	hw.name = pmu->hw.name;
	hw.table = pmu->hw.table;
	pmc_bank_init(bank, pmu, &hw);
	cpumask_set_cpu(bank->cpu, &pmu->cpus);
	if (cpumask_weight(&pmu->cpus) == 1)
		probe_error = pmc_platform->added(pmu) ?: probe_error;
free:
	kfree(room);
}

static bool needs_irq(const struct pmc_bank *bank)
{
	return bank->has_irq || bank->hw.flags & PMUCOUNT_IRQ_UNMASKABLE;
}

static void close_irq(struct pmc_bank *bank)
{
	if (bank->irq_open)
		bank->hw.ops->close_irq(&bank->hw);
	bank->irq_open = false;
}

static void take_registers(struct pmc_bank *bank)
{
	const struct pmucount_ops *ops = bank->hw.ops;
	bool tested = bank->proven | bank->dead;

	local_irq_disable();
	if (ops->save)
		ops->save(&bank->hw);
	local_irq_enable();
	bank->irq_open = ops->open_irq && (!tested || needs_irq(bank)) && !ops->open_irq(&bank->hw);
	if (!tested)
		pmc_bank_test(bank);
	if (ops->open_irq && !bank->irq_open)
		bank->has_irq = false;
	/* A line that never fired may well be another device's. */
	if (!needs_irq(bank))
		close_irq(bank);
}

static void return_registers(struct pmc_bank *bank)
{
	WARN_ON_ONCE(bank->active);
	local_irq_disable();
	if (bank->hw.ops->restore)
		bank->hw.ops->restore(&bank->hw);
	local_irq_enable();
	close_irq(bank);
}

/*
 * An event that CPUs share is counted by the first that is online. When another
 * takes that over, the two do not change at one instant, which is a gap.
 */
static void note_handovers(struct pmc_bank *bank)
{
	const struct pmc_hold *hold;
	unsigned int cpu;

	if (!IS_ENABLED(CONFIG_SMP) || !bank->pmu)
		return;
	pmc_for_each_hold(hold, bank->pmu) {
		const struct cpumask *siblings = pmc_counter_siblings(hold->counter, bank);
		struct pmc_slot *slot = per_cpu_ptr(hold->event->slots, bank->cpu);

		if (!siblings || !slot->tally || !hold->event->set->started)
			continue;
		for_each_cpu(cpu, siblings) {
			if (cpu == bank->cpu || !per_cpu(pmc_banks, cpu).online)
				continue;
			local_irq_disable();
			pmc_slot_add(slot, bank, PMC_LEAST_GAP);
			local_irq_enable();
		}
	}
}

static void sync_sets(void)
{
	struct pmc_set *set;

	pmc_for_each_set(set)
		pmc_sync(&(struct pmc_sync){ set, .relink = true });
}

/* This runs on the CPU. It never fails, which would keep that CPU offline. */
static int cpu_comes(unsigned int cpu)
{
	struct pmc_bank *bank = per_cpu_ptr(&pmc_banks, cpu);
	struct pmc_event *event;
	struct pmc_set *set;

	mutex_lock(&pmucount_lock);
	if (!bank->pmu)
		probe(bank);
	if (bank->pmu)
		take_registers(bank);
	WRITE_ONCE(bank->online, true);
	cpumask_set_cpu(cpu, &pmc_cpus);
	pmc_settle_loan(bank);
	/* There is nobody to refuse; where this fails, the total becomes incomplete. */
	pmc_for_each_set(set)
		pmc_for_each_event(event, set)
			if (bank->pmu)
				pmc_event_bind(event, bank->pmu);
	pmc_schedule(NULL, false);
	sync_sets();
	note_handovers(bank);
	mutex_unlock(&pmucount_lock);
	return 0;
}

static int cpu_goes(unsigned int cpu)
{
	struct pmc_bank *bank = per_cpu_ptr(&pmc_banks, cpu);

	mutex_lock(&pmucount_lock);
	note_handovers(bank);
	WRITE_ONCE(bank->online, false);
	/* Stop the spans while the registers still run, so that nothing is missed. */
	sync_sets();
	pmc_schedule(NULL, false);
	pmc_settle_loan(bank);
	if (bank->pmu)
		return_registers(bank);
	cpumask_clear_cpu(cpu, &pmc_cpus);
	mutex_unlock(&pmucount_lock);
	return 0;
}

int pmc_power_event(struct notifier_block *block, unsigned long event, void *unused)
{
	struct pmc_bank *bank = this_cpu_ptr(&pmc_banks);

	/* A driver that hands out the registers also saves and restores them. */
	if (!(bank->online || bank->active) || !bank->pmu || !bank->hw.ops->program)
		return NOTIFY_DONE;
	pmc_bank_enter(bank);
	if (event == CPU_PM_ENTER) {
		pmc_fold(bank);
	} else if (event == CPU_PM_EXIT || event == CPU_PM_ENTER_FAILED) {
		/* However long it slept, no fold is late. */
		bank->now = max(bank->now + 1, pmc_clock());
		pmc_bank_revive(bank);
	}
	pmc_bank_leave(bank);
	return NOTIFY_OK;
}

static void let_go_of_cpus(void)
{
	int state = xchg(&hotplug_state, 0);

	if (state)
		cpuhp_remove_state(state);
}

/* After kexec, a counter or an interrupt that was left on would meet a kernel that knows of neither. */
int pmc_reboot_event(struct notifier_block *block, unsigned long event, void *unused)
{
	let_go_of_cpus();
	return NOTIFY_OK;
}

static struct notifier_block reboot_notifier = { .notifier_call = pmc_reboot_event };

static struct notifier_block power_notifier = {
	.notifier_call = pmc_power_event,
	.priority = -1,		/* after anything that resets the PMU on the way up */
};

int pmc_core_init(const struct pmc_platform *platform)
{
	unsigned int cpu;
	int err;

	pmc_platform = platform;
	unsupported = "no CPU is online";
	probe_error = 0;
	for_each_possible_cpu(cpu) {
		memset(per_cpu_ptr(&pmc_banks, cpu), 0, sizeof(struct pmc_bank));
		per_cpu(pmc_banks, cpu).cpu = cpu;
	}
	cpu_pm_register_notifier(&power_notifier);
	register_reboot_notifier(&reboot_notifier);
	err = cpuhp_setup_state(CPUHP_AP_ONLINE_DYN, "pmucount:online", cpu_comes, cpu_goes);
	hotplug_state = max(err, 0);
	if (err >= 0)
		err = probe_error == -ENODEV ? 0 : probe_error;
	if (!err && list_empty(&pmc_pmus)) {
		pr_err("%s\n", unsupported);
		err = -ENODEV;
	}
	if (err)
		pmc_core_exit();
	return err;
}

/* The devices are gone by now, and the only events left are those that the platform removes. */
void pmc_core_exit(void)
{
	struct pmc_pmu *pmu, *next;

	unregister_reboot_notifier(&reboot_notifier);
	let_go_of_cpus();
	cpu_pm_unregister_notifier(&power_notifier);
	pmc_schedule_exit();
	list_for_each_entry_safe(pmu, next, &pmc_pmus, node) {
		struct pmc_bank *bank;

		pmc_for_each_bank(bank, pmu)
			bank->pmu = NULL;
		cpumask_clear(&pmu->cpus);
		pmc_remove_pmu(pmu);
	}
}
