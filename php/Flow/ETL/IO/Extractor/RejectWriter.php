<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Extractor;

use Closure;
use Flow\ETL\Foundation\Exception\CorruptedRecordException;
use Flow\ETL\IO\Loader;
use Flow\ETL\IO\Loader\FileLoader;
use Flow\ETL\Storage\TemporaryRowsStorage;
use Flow\ETL\Values\Column\Backend;
use Flow\ETL\Values\Rows;
use Flow\ETL\Values\Schema;
use Flow\ETL\Values\Schema\Definition;
use Flow\Filesystem\Path;
use Flow\Types\Type\Logical\ListType;
use Flow\Types\Type\Native\IntegerType;
use Flow\Types\Type\Native\StringType;

/** @internal Makes batches of the rejects of one read or one check, for the user's loader. */
final class RejectWriter
{
    private const BATCH_ROWS = 1000;
    private const BATCH_BYTES = 1 << 20;

    /** @var list<list<mixed>> */
    private array $pending = [];
    private int $pendingBytes = 0;

    /** @var array<string, string> that of the latest file, by its path */
    private array $uri = [];

    /** The rows of a check that have been dealt with, by whichever use of its frame came to them first. */
    public int $checkedRows = 0;

    private ?TemporaryRowsStorage $held = null;

    /**
     * @param ?Closure(string): bool $isNew whether the next reject of a file has not been given before
     * @param bool $isHeld whether full batches wait in a temporary file until release()
     */
    public function __construct(
        private readonly Loader $loader,
        private readonly Backend $backend,
        private readonly ?Closure $isNew = null,
        private bool $isHeld = false,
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
        $this->put([$this->uri[$bad->uri], $bad->offset, $bad->recordLine], $bad->reason, $bad->record, $bad->fields);
    }

    /**
     * @param array{?string, int, ?int} $place the file, the offset and the line
     * @param ?list<string> $fields
     */
    public function put(array $place, string $reason, string $record, ?array $fields): void
    {
        if ($this->isNew !== null && !($this->isNew)($place[0] ?? '')) {
            return;
        }

        $this->pending[] = [
            ...$place,
            $this->text($reason),
            $this->text($record),
            $fields === null ? null : array_map($this->text(...), $fields),
        ];
        $this->pendingBytes += strlen($record);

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

        $rows = Rows::of($schema, $columns, count($this->pending));
        $this->isHeld
            ? ($this->held ??= new TemporaryRowsStorage())->append('rejects', $rows)
            : $this->loader->load($rows, $this->backend);
        $this->pending = [];
        $this->pendingBytes = 0;
    }

    public function release(): void
    {
        /** @var Rows $rows */
        foreach ($this->held?->get('rejects') ?? [] as $rows) {
            $this->loader->load($rows->adoptedBy($this->backend), $this->backend);
        }

        [$this->held, $this->isHeld] = [null, false];
        $this->flush();
    }

    /** Garbled bytes are a common fault of a record, and most formats cannot store them as text unescaped. */
    private function text(string $bytes): string
    {
        return $this->loader instanceof FileLoader && !mb_check_encoding($bytes, 'UTF-8')
            ? addcslashes($bytes, "\\\200..\377")
            : $bytes;
    }
}
