<?php

declare(strict_types=1);

namespace Flow\ETL\Runtime\Spark\Files;

use Closure;
use Flow\ETL\Foundation\Exception\WriteException;
use Flow\ETL\Functions\Expressions;
use Flow\ETL\IO\Format\NativeSink;
use Flow\ETL\IO\Loader\FileLoader;
use Flow\ETL\IO\Loader\WriteLayout;
use Flow\ETL\Operators\WriteStep;
use Flow\ETL\Runtime\Spark\Client\DataSink;
use Flow\ETL\Runtime\Spark\Client\JobProgress;
use Flow\ETL\Runtime\Spark\Client\Session;
use Flow\ETL\Runtime\Spark\Sql\Unsendable;
use Flow\Filesystem\Exception\RuntimeException as FilesystemException;
use Flow\Native\Shape;

/**
 * A write that Spark does. It fills a directory in the loader's staging, whose files the loader's commit then names and
 * publishes as if the engine had written them.
 *
 * @internal
 */
final readonly class FileSink
{
    /** @param list<PartitionKey> $keys */
    private function __construct(
        private FileLoader $loader,
        private WriteLayout $layout,
        private ParquetOutput $output,
        private array $keys,
    ) {}

    /** @throws Unsendable */
    public static function of(WriteStep $step): self
    {
        [$loader, $layout] = [$step->loader, $step->layout];
        $name = Expressions::shortName($loader);

        if (!$loader instanceof FileLoader || !$loader instanceof NativeSink || $layout === null) {
            throw new Unsendable("Spark has no writer for {$name}");
        }

        $format = $loader->nativeFormat($layout);
        $refusal = match (true) {
            !$loader->isOnDisk() => SharedFile::ELSEWHERE,
            !mb_check_encoding($loader->uri(), 'UTF-8') => 'the path is not valid UTF-8',
            default => is_string($format) ? $format : null,
        };

        if ($refusal !== null || !isset($format['parquet'])) {
            throw new Unsendable($refusal ?? "Spark would not write the same bytes as {$name}");
        }

        // Throws for a directory in which the mark of an OutputDirectory could not be read.
        SharedFile::pattern((string) preg_replace(['~^file:~', '~\{[^/]*}~'], '', dirname($loader->uri())));
        $prefix = 'key';

        while (preg_grep("~^{$prefix}\\d~", $layout->body->names()) !== []) {
            $prefix .= 'y';
        }

        $keys = [];

        foreach ($layout->partitionIndexes as $at => $index) {
            $keys[] = new PartitionKey($step->output()->all()[$index], $prefix . $at);
        }

        /** @var !Shape::ParquetWriteOptions $options */
        $options = $format['parquet'];

        return new self($loader, $layout, new ParquetOutput($layout->body, $options, $loader->uri()), $keys);
    }

    /**
     * @param string $from an item of a FROM clause
     * @param list<string> $columns over it, one for each column of the step
     * @param list<string> $orderBy over it. Neither may name it, since it becomes a subquery
     */
    public function sql(string $from, array $columns, array $orderBy): string
    {
        $pick = static fn(int $index): string => $columns[$index];
        $partitions = array_map($pick, $this->layout->partitionIndexes);
        $names = array_column($this->keys, 'name');
        $keys = array_map(
            static fn(PartitionKey $key, string $value): string => ", {$key->sql($value)} AS {$key->name}",
            $this->keys,
            $partitions,
        );
        $isSpread = $names === [] && str_contains(basename($this->loader->uri()), '{part}');
        $order = implode(', ', [...$names, ...$orderBy]);

        // A partition has one file, or numbered ones, so one task writes it all.
        $rows = match (true) {
            $isSpread => "SELECT * FROM {$from}",
            $names === [] => "SELECT /*+ REPARTITION(1) */ * FROM {$from}",
            default => 'SELECT *'
                . implode('', $keys)
                . " FROM (SELECT * FROM {$from} DISTRIBUTE BY "
                . implode(', ', $partitions)
                . ')',
        };

        return sprintf(
            'SELECT %s FROM (%s%s)',
            implode(', ', [...$this->output->columns(array_map($pick, $this->layout->bodyIndexes)), ...$names]),
            $rows,
            $order === '' ? '' : ($isSpread ? ' ORDER BY ' : ' SORT BY ') . $order,
        );
    }

    /**
     * Stages the files of a loader that has begun.
     *
     * @param array<string, int|string> $arguments
     * @param null|Closure(JobProgress): void $onPoll
     *
     * @return int the rows written
     */
    public function write(Session $session, string $sql, array $arguments, ?Closure $onPoll = null): int
    {
        if ($this->loader->isSkipping()) {
            return 0;
        }

        try {
            $directory = new OutputDirectory($this->loader->staging());
            $directory->requireShared($session, $onPoll);
            $options = ['maxRecordsPerFile' => (string) ($this->layout->maxRowsPerFile ?? 0)];
            $sink = new DataSink(
                'parquet',
                "file:{$directory->path}",
                array_column($this->keys, 'name'),
                $options + $this->output->options + SharedFile::OPTIONS,
            );

            return $directory->stage($this->keys, $session->write($sql, $arguments, $sink, $onPoll));
        } catch (FilesystemException $failure) {
            throw WriteException::failed($this->loader->uri(), $failure);
        }
    }
}
