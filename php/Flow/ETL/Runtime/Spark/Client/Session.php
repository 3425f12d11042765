<?php

declare(strict_types=1);

namespace Flow\ETL\Runtime\Spark\Client;

use Closure;
use Flow\ETL\Foundation\Exception\ClusterException;
use Flow\ETL\IO\Native\Run;
use Flow\ETL\Runtime\Spark\Cluster;
use Flow\ETL\Values\Column\Backend;
use Flow\ETL\Values\Column\Extension;
use Flow\ETL\Values\Column\NativeType;
use Flow\ETL\Values\Rows;
use Flow\ETL\Values\Schema;
use Flow\Native\Rows as NativeRows;
use Flow\Native\Shape;
use Flow\Native\SparkCall;
use Flow\Native\SparkSession;
use Generator;
use SensitiveParameter;

/**
 * A session on a Spark Connect server. The extension releases it, and stops its jobs, when this is closed or goes.
 *
 * UUIDs travel as 16 bytes, times as microseconds, and JSON, enums and zones as text.
 *
 * @internal
 */
final readonly class Session
{
    private function __construct(
        private SparkSession $native,
        private string $address,
        private Backend $backend,
    ) {}

    /** @param null|Closure(JobProgress): void $onPoll called about every 10 ms of waiting, here and below */
    public static function open(Cluster $cluster, Backend $backend, ?Closure $onPoll = null): self
    {
        Extension::require('A cluster');

        if (!class_exists(SparkSession::class, false)) {
            throw new ClusterException(
                'A cluster needs a flow_php extension that is built with the feature spark. '
                . 'Run vendor/bin/flow-native install without --features.',
            );
        }

        $options = self::json([
            'id' => vsprintf('%s%s-%s-%s-%s-%s%s%s', str_split(bin2hex(random_bytes(16)), 4)),
            ...$cluster->describe(),
        ]);
        $session = new self(SparkSession::open($options), $cluster->address(), $backend);
        iterator_count($session->results($session->native->configure(), $onPoll));

        return $session;
    }

    /** @param null|Closure(JobProgress): void $onPoll */
    public function createView(string $name, DataSource $source, ?Closure $onPoll = null): void
    {
        $this->run(['view' => [
            'name' => $name,
            'format' => $source->format,
            'paths' => $source->paths,
            'schema' => $source->schemaDdl,
            'options' => (object) $source->options,
            'projections' => $source->projections,
        ]], $onPoll);
    }

    /**
     * The columns keep their names. All rows go in one message, which a server takes up to 128 MiB by default.
     *
     * @param null|Closure(JobProgress): void $onPoll
     */
    public function createViewOfRows(string $name, Rows $rows, ?Closure $onPoll = null): void
    {
        $this->run(
            ['upload' => ['name' => $name, 'fields' => NativeType::fields($rows->schema())]],
            $onPoll,
            Run::unwrap($rows->columnList(), $rows->count()),
        );
    }

    /**
     * @param array<string, int|string> $arguments by name, without the colon
     * @param Schema $output the columns by position. With none, only the rows are counted
     * @param null|Closure(JobProgress): void $onPoll
     *
     * @return Generator<int, Rows> none of them empty
     */
    public function query(string $sql, array $arguments, Schema $output, ?Closure $onPoll = null): Generator
    {
        $operation = ['query' => ['sql' => self::sql($sql, $arguments), 'fields' => NativeType::fields($output)]];

        foreach ($this->results($this->native->start(self::json($operation), null), $onPoll) as $native) {
            $rows = Run::wrap($native, $output);

            yield $this->backend->isNative()
                ? $rows
                : Rows::of($output, array_map($this->backend->adopt(...), $rows->columnList()), $rows->count());
        }
    }

    /**
     * @param array<string, int|string> $arguments
     * @param null|Closure(JobProgress): void $onPoll
     *
     * @return int the rows that the executors wrote
     */
    public function write(string $sql, array $arguments, DataSink $sink, ?Closure $onPoll = null): int
    {
        $written = $this->run(['write' => [
            'sql' => self::sql($sql, $arguments),
            'format' => $sink->format,
            'path' => $sink->path,
            'partition_by' => $sink->partitionBy,
            'options' => (object) $sink->options,
        ]], $onPoll);

        return $written ?? throw new ClusterException("Spark at {$this->address} did not say how many rows it wrote.");
    }

    /** Never throws, and waits a few seconds at most. */
    public function close(): void
    {
        $this->native->close();
    }

    /**
     * @param array<string, mixed> $operation
     * @param null|Closure(JobProgress): void $onPoll
     */
    private function run(array $operation, ?Closure $onPoll, ?NativeRows $rows = null): ?int
    {
        $results = $this->results($this->native->start(self::json($operation), $rows), $onPoll);
        iterator_count($results);

        return $results->getReturn();
    }

    /**
     * @param null|Closure(JobProgress): void $onPoll
     *
     * @return Generator<int, NativeRows, mixed, ?int> it returns the count of a write
     */
    private function results(SparkCall $call, ?Closure $onPoll): Generator
    {
        $progress = new JobProgress();

        try {
            do {
                // Not an argument of the next call, since a signal handler may throw in between, as in Run.
                $json = $call->poll();
                /** @var array{event: string, tasks: int, completed_tasks: int, bytes_read: int, written?: ?int, failure?: !Shape::SparkFailure} $event */
                $event = json_decode($json, true, flags: JSON_THROW_ON_ERROR);

                if (isset($event['failure'])) {
                    throw Failures::of($event['failure'], $this->address);
                }

                $progress = $event['event'] === 'progress'
                    ? new JobProgress($event['tasks'], $event['completed_tasks'], $event['bytes_read'])
                    : $progress;

                if ($onPoll !== null) {
                    $onPoll($progress);
                }

                $rows = $call->takeRows();

                if ($rows !== null) {
                    yield $rows;
                }
            } while ($event['event'] !== 'done');

            return $event['written'] ?? null;
        } finally {
            $call->close();
        }
    }

    /**
     * @param array<string, int|string> $arguments
     *
     * @return array{text: string, integers: object, strings: object}
     */
    private static function sql(string $text, array $arguments): array
    {
        return [
            'text' => $text,
            'integers' => (object) array_filter($arguments, is_int(...)),
            'strings' => (object) array_filter($arguments, is_string(...)),
        ];
    }

    /** @param array<string, mixed> $value */
    private static function json(#[SensitiveParameter] array $value): string
    {
        $json = json_encode($value, depth: NativeType::JSON_DEPTH);

        return $json === false
            ? throw new ClusterException('Spark takes only UTF-8, which a path, a name, a setting or a value is not.')
            : $json;
    }
}
