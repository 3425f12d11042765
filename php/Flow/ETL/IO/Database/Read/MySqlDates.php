<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Database\Read;

use Flow\ETL\Foundation\Exception\DatabaseException;
use Flow\ETL\IO\Database\Sql\Engine;
use Flow\ETL\IO\Database\Sql\MySqlSession;
use Flow\ETL\IO\Database\Sql\Names;
use Flow\ETL\IO\Database\Sql\Query;
use Flow\ETL\IO\Database\Subquery;
use Flow\ETL\Values\Schema;
use Flow\Types\Type\Logical\DateTimeType;
use Flow\Types\Type\Logical\DateType;

/**
 * Turns MySQL's zero dates into null, and its TIMESTAMPs from the session's zone into UTC.
 *
 * The server cannot do that. Another zone for the session would change what the query means, as in `CURDATE()`, and
 * MariaDB does not keep the order of a subquery.
 *
 * @internal
 */
final class MySqlDates
{
    /** Zones change their offsets at whole quarters of an hour. */
    private const STEP = 900;

    private const HOUR = 3600;

    /** @var list<string> */
    private array $dates = [];

    /** @var list<string> */
    private array $timestamps = [];

    /** @var array<array-key, mixed> the query's columns as keys */
    private array $columns = [];

    /** @var array<string, array<string, list<int>>> by column and hour, and then by record: seconds since the epoch */
    private array $repeated = [];

    public function __construct(
        private readonly Query $query,
        Schema $schema,
    ) {
        $moments = [];

        foreach ($query->connection->engine() === Engine::MySql ? $schema->all() : [] as $column) {
            if ($column->type() instanceof DateTimeType) {
                $this->dates[] = $column->name();
                $moments[] = $column->name();
            } elseif ($column->type() instanceof DateType) {
                $this->dates[] = $column->name();
            }
        }

        if ($moments !== [] && !MySqlSession::isInUtc($query->connection)) {
            $columns = MySqlColumns::reported($query);
            $this->columns = $columns;
            $this->timestamps = array_values(array_filter(
                $moments,
                static fn(string $name): bool => ($columns[$name][0] ?? null) === 'TIMESTAMP',
            ));
        }
    }

    /**
     * @param non-empty-list<array<array-key, mixed>> $records
     *
     * @return non-empty-list<array<array-key, mixed>>
     */
    public function settle(array $records): array
    {
        $settled = $records;

        foreach ($this->dates as $name) {
            /** @var array<int, string> $texts */
            $texts = array_filter(array_column($records, $name), is_string(...));
            $zeros = array_filter($texts, static fn(string $text): bool => str_starts_with($text, '0000-00-00'));
            $utc = in_array($name, $this->timestamps, true)
                ? $this->inUtc($name, array_diff_key($texts, $zeros), $records)
                : [];

            foreach ($utc + array_fill_keys(array_keys($zeros), null) as $row => $text) {
                $settled[$row][$name] = $text;
            }
        }

        return $settled;
    }

    /**
     * @param array<int, string> $texts by row
     * @param list<array<array-key, mixed>> $records
     *
     * @return array<int, string>
     */
    private function inUtc(string $name, array $texts, array $records): array
    {
        $clocks = array_map(static fn(string $text): int => (int) strtotime(substr($text, 0, 19) . ' UTC'), $texts);
        $offsets = $this->offsets(array_unique(array_map(static fn(int $clock): int => intdiv(
            $clock,
            self::STEP,
        ), $clocks)));

        foreach ($clocks as $row => $clock) {
            $offset = $offsets[intdiv($clock, self::STEP)];
            $seconds = $offset === null ? $this->lookUp($name, $texts[$row], $records[$row]) : $clock - $offset;
            $texts[$row] = gmdate('Y-m-d H:i:s', $seconds) . substr($texts[$row], 19);
        }

        return $texts;
    }

    /**
     * @param array<int, int> $steps
     *
     * @return array<int, ?int> the offset of the session's zone in each, or null where the clocks go back
     */
    private function offsets(array $steps): array
    {
        $offsets = [];

        foreach (array_chunk($steps, 300) as $chunk) {
            $selected = [];

            foreach ($chunk as $step) {
                foreach ([-self::HOUR, 0, self::HOUR] as $shift) {
                    $selected[] = "UNIX_TIMESTAMP('" . gmdate('Y-m-d H:i:s', ($step * self::STEP) + $shift) . "')";
                }
            }

            $answers = $this->query->connection->fetchAll('SELECT ' . implode(', ', $selected), byName: false)[0];

            foreach (array_chunk(array_map(intval(...), $answers), 3) as $index => [$before, $at, $after]) {
                $offsets[$chunk[$index]] =
                    $at === 0 || ($after - $before) > (2 * self::HOUR) ? null : ($chunk[$index] * self::STEP) - $at;
            }
        }

        return $offsets;
    }

    /**
     * The text of a repeated hour does not tell the instant, so the server is asked for the rows of that hour.
     *
     * @param array<array-key, mixed> $record
     */
    private function lookUp(string $name, string $text, array $record): int
    {
        $hour = gmdate('Y-m-d H', (int) strtotime(substr($text, 0, 19) . ' UTC'));
        $group = "{$hour} {$name}";

        if (!isset($this->repeated[$group])) {
            $column = 'q.' . (new Names($this->query->connection))->quote($name);
            $this->repeated[$group] = [];
            // The limit makes a table of the rows. On a merged subquery, MySQL would convert their text.
            $found = $this->query->with(sprintf(
                "SELECT q.*, UNIX_TIMESTAMP(%1\$s) AS flow_instant FROM (SELECT * FROM %2\$s WHERE LEFT(%1\$s, 13) = '%3\$s' LIMIT %4\$d) q ORDER BY flow_instant",
                $column,
                Subquery::of($this->query->sql),
                $hour,
                PHP_INT_MAX,
            ));

            foreach ($found->records() as $row) {
                $this->repeated[$group][$this->identity($row)][] = (int) $row['flow_instant'];
            }
        }

        $identity = $this->identity($record);
        $instants = $this->repeated[$group][$identity] ?? [];
        $this->repeated[$group][$identity] = array_slice($instants, 1);

        return $instants[0] ?? throw DatabaseException::ambiguousTimestamp($name, $text);
    }

    /** @param array<array-key, mixed> $record */
    private function identity(array $record): string
    {
        return hash('xxh128', serialize(array_intersect_key($record, $this->columns)));
    }
}
