<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Extractor;

use Flow\ETL\Foundation\Exception\CorruptedRecordException;
use Flow\ETL\IO\Loader;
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
final class RejectWriter
{
    private const BATCH_ROWS = 1000;
    private const BATCH_BYTES = 1 << 20;

    /** @var list<list<mixed>> */
    private array $pending = [];
    private int $pendingBytes = 0;

    /** @var array<string, string> that of the latest file, by its path */
    private array $uri = [];

    public function __construct(
        private readonly Loader $loader,
        private readonly Backend $backend,
    ) {}

    public static function schema(): Schema
    {
        return new Schema(
            new Definition('uri', new StringType(), true),
            new Definition('offset', new IntegerType()),
            new Definition('line', new IntegerType(), true),
            new Definition('reason', new StringType()),
            new Definition('record', new StringType()),
            new Definition('fields', new ListType(new StringType()), true),
        );
    }

    public function add(CorruptedRecordException $bad): void
    {
        $this->uri = [$bad->uri => $this->uri[$bad->uri] ?? Path::from($bad->uri)->uri()];
        $this->pending[] = [
            $this->uri[$bad->uri],
            $bad->offset,
            $bad->recordLine,
            $this->text($bad->reason),
            $this->text($bad->record),
            $bad->fields === null ? null : array_map($this->text(...), $bad->fields),
        ];
        $this->pendingBytes += strlen($bad->record);

        if (count($this->pending) >= self::BATCH_ROWS || $this->pendingBytes >= self::BATCH_BYTES) {
            $this->flush();
        }
    }

    public function flush(): void
    {
        if ($this->pending === []) {
            return;
        }

        $schema = self::schema();
        $columns = [];

        foreach ($schema->all() as $index => $definition) {
            $columns[] = $this->backend->column(
                $definition->type(),
                array_values(array_column($this->pending, $index)),
            );
        }

        $this->loader->load(Rows::of($schema, $columns, count($this->pending)), $this->backend);
        $this->pending = [];
        $this->pendingBytes = 0;
    }

    /** Garbled bytes are a common fault of a record, and most formats cannot store them as text unescaped. */
    private function text(string $bytes): string
    {
        return $this->loader instanceof FileLoader && !mb_check_encoding($bytes, 'UTF-8')
            ? addcslashes($bytes, "\\\200..\377")
            : $bytes;
    }
}
