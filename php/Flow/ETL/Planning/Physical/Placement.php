<?php

declare(strict_types=1);

namespace Flow\ETL\Planning\Physical;

/**
 * Where a node runs.
 *
 * @internal
 */
final class Placement
{
    /** @param list<string> $notes of a plan for a cluster: its SQL, or why the node stays local */
    public function __construct(
        public readonly bool $native,
        public readonly ?string $reason = null,
        public readonly bool $isRemote = false,
        public readonly array $notes = [],
    ) {}

    /** @return list<string> */
    public function lines(): array
    {
        $where = match (true) {
            $this->isRemote => 'on the cluster',
            $this->native => 'natively',
            default => 'in PHP',
        };

        return ["Runs: {$where}" . ($this->reason === null ? '' : " ({$this->reason})"), ...$this->notes];
    }
}
