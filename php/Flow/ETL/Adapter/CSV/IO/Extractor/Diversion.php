<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\CSV\IO\Extractor;

use Flow\ETL\Foundation\Exception\CorruptedRecordException;
use Flow\ETL\Foundation\Progress;
use Flow\ETL\IO\Loader;
use Flow\ETL\IO\Loader\Closure;
use Flow\ETL\IO\Loader\Discardable;
use Flow\ETL\IO\Loader\FileLoader;
use Flow\ETL\Values\Column\Backend;
use Flow\ETL\Values\Rows;
use Flow\ETL\Values\Schema;
use Flow\ETL\Values\Schema\Definition;
use Flow\Filesystem\Path;
use Flow\Types\Type\Logical\ListType;
use Flow\Types\Type\Native\IntegerType;
use Flow\Types\Type\Native\StringType;

/** @internal Hands the corrupted records of one read to the user's loader, in batches. */
final class Diversion
{
    private const BATCH_ROWS = 1000;
    private const BATCH_BYTES = 1 << 20;

    private readonly Schema $schema;

    /** @var list<list<mixed>> */
    private array $pending = [];
    private int $pendingBytes = 0;
    private bool $isClosed = false;

    public function __construct(
        private readonly Loader $loader,
        private readonly Backend $backend,
    ) {
        $this->schema = new Schema(
            new Definition('uri', new StringType(), true),
            new Definition('offset', new IntegerType()),
            new Definition('line', new IntegerType(), true),
            new Definition('reason', new StringType()),
            new Definition('record', new StringType()),
            new Definition('fields', new ListType(new StringType()), true),
        );

        // So that a destination that is in the way fails early, and an overwrite with no records still happens.
        if ($loader instanceof FileLoader) {
            $loader->begin($this->schema);
        }
    }

    public function add(CorruptedRecordException $bad): void
    {
        $this->pending[] = [
            Path::from($bad->uri)->uri(),
            $bad->offset,
            $bad->recordLine,
            $bad->reason,
            $bad->record,
            $bad->fields,
        ];
        $this->pendingBytes += strlen($bad->record);

        if (count($this->pending) >= self::BATCH_ROWS || $this->pendingBytes >= self::BATCH_BYTES) {
            $this->flush();
        }
    }

    public function close(): void
    {
        $this->flush();

        if ($this->loader instanceof Closure) {
            $this->loader->closure(new Progress());
        }

        $this->isClosed = true;
    }

    public function discardUnlessClosed(): void
    {
        if (!$this->isClosed && $this->loader instanceof Discardable) {
            $this->loader->discard();
        }
    }

    private function flush(): void
    {
        if ($this->pending === []) {
            return;
        }

        $columns = [];

        foreach ($this->schema->all() as $index => $definition) {
            $columns[] = $this->backend->column($definition->type(), array_map(
                static fn(array $row): mixed => $row[$index],
                $this->pending,
            ));
        }

        $this->loader->load(Rows::of($this->schema, $columns, count($this->pending)), $this->backend);
        $this->pending = [];
        $this->pendingBytes = 0;
    }
}
