<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Layout\Commit;

use Flow\ETL\Foundation\Exception\WriteException;
use Flow\ETL\IO\Filesystem\SaveMode;
use Flow\Filesystem\Path;

/**
 * What the save mode makes of a run's files and of those that are there. Making it changes nothing.
 *
 * @internal
 */
final class CommitPlan
{
    /** @var list<Placement> in byte order of their paths */
    public array $placements = [];

    /** Null if the save mode leaves old files alone. */
    public readonly ?Clearance $clearance;

    public function __construct(
        private readonly StagedWrite $write,
        private readonly ExistingFiles $existingFiles,
        private readonly SaveMode $mode,
        OtherFiles $otherFiles,
    ) {
        $partitions = $write->destination->isPartitioned()
            ? new ExistingPartitions($write->destination, $existingFiles->store, $existingFiles)
            : null;
        $this->clearance = $mode->replacesFiles() ? new Clearance($write, $existingFiles, $otherFiles) : null;

        foreach (StagedPartition::allOf($write) as $partition) {
            $this->admit($partition, $partitions?->locate($partition->target) ?? [$partition->target]);
        }

        if ($mode === SaveMode::Replace && $partitions !== null) {
            $this->clearance?->clearAll($partitions);
        }

        $this->clearance?->settle($this->placements);
    }

    /** @param non-empty-list<Target> $spellings */
    private function admit(StagedPartition $partition, array $spellings): void
    {
        $target = $spellings[0];

        if ($this->clearance !== null) {
            array_map($this->clearance->clear(...), $spellings);
        } elseif ($this->mode !== SaveMode::Append || $this->write->hasNoRows) {
            $existing =
                array_values(array_filter(array_map($this->existingFiles->existing(...), $spellings)))[0] ?? null;

            if ($existing !== null && $this->mode === SaveMode::ExceptionIfExists) {
                throw WriteException::alreadyExists(Path::from($existing)->uri());
            }

            // An append of no rows has nothing to add to a destination that is there.
            if ($existing !== null) {
                return;
            }
        }

        $placement = new Placement(
            $target,
            $partition->files,
            $this->existingFiles->nextRun($target),
            $this->existingFiles->own($target),
        );

        $this->clearance?->requireNotLate($placement);
        $this->placements[] = $placement;
    }
}
