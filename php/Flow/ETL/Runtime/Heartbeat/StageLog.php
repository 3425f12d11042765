<?php

declare(strict_types=1);

namespace Flow\ETL\Runtime\Heartbeat;

use Flow\ETL\Foundation\ProgressUnit;
use Flow\ETL\Foundation\StageProgress;
use Flow\ETL\Operators\Step;

/**
 * The stages that a run has been in. Null stands for the commit.
 *
 * @internal
 */
final class StageLog
{
    /** By a part of a step's label. */
    private const NAMES = [
        'Join' => 'join',
        'Sort' => 'sort',
        'TopN' => 'sort',
        'GroupBy' => 'group_by',
        'Window' => 'window',
        'Repartition' => 'repartition',
    ];

    /** @var array<int, array{SourceGauge|Step|null, float}> each stage, and when it began */
    private array $begun = [];

    /** @var array<int, float> */
    private array $ended = [];

    /** @var array<int, int> */
    private array $rows = [];

    private ?int $current = null;
    private int $work = 0;
    private float $movedAt = 0.0;

    /** @param int $rows how many a step has just given; a source counts its own */
    public function note(SourceGauge|Step|null $stage, float $now, int $rows = 0): void
    {
        $key = $stage === null ? 0 : spl_object_id($stage);

        if ($this->current !== null && $this->current !== $key) {
            $this->ended[$this->current] = $now;
        }

        $this->current = $key;
        unset($this->ended[$key]);
        $this->begun[$key] ??= [$stage, $now];
        $this->rows[$key] = $stage instanceof SourceGauge ? $stage->rows : ($this->rows[$key] ?? 0) + $rows;
        $work = count($this->rows) + array_sum($this->rows);
        $this->movedAt = $work === $this->work ? $this->movedAt : $now;
        $this->work = $work;
    }

    /** For work that gives no rows. */
    public function move(float $now): void
    {
        $this->movedAt = $now;
    }

    /** When a stage last began or gave a row. */
    public function movedAt(): float
    {
        return $this->movedAt;
    }

    /** @return list<StageProgress> */
    public function stages(): array
    {
        $stages = [];

        foreach ($this->begun as $key => [$stage, $startedAt]) {
            $stages[] = new StageProgress(
                count($stages),
                self::name($stage),
                ProgressUnit::rows,
                $stage instanceof SourceGauge ? $stage->location() : null,
                $stage instanceof SourceGauge ? $stage->rows : $this->rows[$key],
                null,
                $startedAt,
                $this->ended[$key] ?? null,
            );
        }

        return $stages;
    }

    private static function name(SourceGauge|Step|null $stage): string
    {
        if (!$stage instanceof Step) {
            return $stage === null ? 'commit' : 'read';
        }

        foreach (self::NAMES as $part => $name) {
            if (str_contains($stage->label(), $part)) {
                return $name;
            }
        }

        return $stage->label();
    }
}
