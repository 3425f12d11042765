<?php

declare(strict_types=1);

namespace Flow\Tests\Support;

/** Which entry of a folder uses which of its neighbours, through anything that either holds. */
final class ImportGraph
{
    /** @var array<string, array<string, string>> */
    public array $uses = [];

    public function __construct(
        private readonly string $separator,
    ) {}

    /** A path adds nothing for itself, or for one that holds it. */
    public function add(string $user, string $used): void
    {
        [$from, $to] = [explode($this->separator, $user), explode($this->separator, $used)];
        $fork = array_key_first(array_diff_assoc($from, $to));

        if ($fork !== null && isset($to[$fork])) {
            $neighbour = implode($this->separator, array_slice($to, 0, $fork + 1));
            $this->uses[implode($this->separator, array_slice($from, 0, $fork + 1))][$neighbour] = $neighbour;
        }
    }

    /** @return list<string> for each entry on a cycle, the shortest way back to it */
    public function cycles(): array
    {
        $cycles = [];

        foreach (array_keys($this->uses) as $start) {
            [$ways, $queue] = [[], [[$start, $start]]];

            while (($next = array_shift($queue)) !== null) {
                foreach (array_diff_key($this->uses[$next[0]] ?? [], $ways) as $used) {
                    $ways[$used] = "{$next[1]} -> {$used}";
                    $queue[] = [$used, $ways[$used]];
                }
            }

            $cycles[] = $ways[$start] ?? '';
        }

        return array_values(array_filter($cycles));
    }
}
