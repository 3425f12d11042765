<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\Delta\Log;

use Flow\ETL\Adapter\Delta\Exception\TableException;
use Flow\ETL\Adapter\Delta\Protocol\Record;

/**
 * One entry of the log.
 *
 * @internal
 */
final readonly class Commit
{
    /** @var list<Record> */
    public array $actions;

    /** @var array<array-key, mixed> what its writer says of it, which may be anything */
    public array $info;

    /** @param string $text JSON lines */
    public function __construct(
        string $uri,
        public int $version,
        string $text,
    ) {
        $actions = [];

        foreach (explode("\n", $text) as $index => $line) {
            if (trim($line) !== '') {
                $actions[] = Record::decode($line, $uri, 'line ' . ($index + 1) . " of version {$version}");
            }
        }

        $this->actions = $actions === []
            ? throw TableException::damaged($uri, "version {$version} in its log is empty")
            : $actions;
        /** @var mixed $info */
        $info = array_column(array_column($actions, 'values'), 'commitInfo')[0] ?? null;
        $this->info = is_array($info) ? $info : [];
    }

    /** @return list<Record> */
    public function all(string $kind): array
    {
        return array_values(array_filter(array_map(static fn(Record $action): ?Record => $action->record(
            $kind,
        ), $this->actions)));
    }

    public static function name(int $version): string
    {
        return sprintf('_delta_log/%020d.json', $version);
    }

    /** In milliseconds; null if its writer did not say. */
    public function time(): ?int
    {
        /** @var mixed $time */
        $time = $this->info['inCommitTimestamp'] ?? $this->info['timestamp'] ?? null;

        return is_int($time) ? $time : null;
    }
}
