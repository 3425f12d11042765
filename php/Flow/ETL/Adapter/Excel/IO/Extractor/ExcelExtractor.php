<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\Excel\IO\Extractor;

use Flow\ETL\Adapter\Excel\IO\Support;
use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\ETL\Foundation\Exception\SourcePathException;
use Flow\ETL\Foundation\Resources;
use Flow\ETL\IO\Extractor\Criteria;
use Flow\ETL\IO\Extractor\FileExtractor;
use Flow\ETL\IO\Extractor\HasRejects;
use Flow\ETL\IO\Extractor\Places;
use Flow\ETL\IO\Extractor\RejectingSource;
use Flow\ETL\IO\Extractor\RejectWriter;
use Flow\ETL\IO\Extractor\SampledSource;
use Flow\ETL\IO\Extractor\Signal;
use Flow\ETL\IO\Extractor\SourceFile;
use Flow\ETL\IO\Extractor\Statistics;
use Flow\ETL\IO\Format\LocalCopy;
use Flow\ETL\IO\Inference\SchemaInference;
use Flow\ETL\IO\Inference\SchemaInferenceBuilder;
use Flow\ETL\IO\Table\ColumnUnion;
use Flow\ETL\IO\Table\Fault;
use Flow\ETL\IO\Table\HeaderMatch;
use Flow\ETL\Values\Cardinality;
use Flow\ETL\Values\Column\Backend;
use Flow\ETL\Values\Rows;
use Flow\ETL\Values\Schema;
use Flow\Filesystem\Filesystem;
use Flow\Filesystem\Local\NativeLocalFilesystem;
use Flow\Filesystem\Path;
use Flow\Filesystem\Store\Disk;
use Generator;

/** Reads one sheet of each workbook. Columns are matched by name. The extension decodes them on every backend. */
final class ExcelExtractor extends FileExtractor implements RejectingSource, SampledSource
{
    use HasRejects;

    /** So many rows of a workbook outside the sample show which of its unnamed columns are in use. */
    private const GLIMPSE_ROWS = 256;

    private SchemaInference $inference;

    private bool $isWidened = false;

    private ReadOptions $options;

    /** The sheet that was sampled last. Reading goes on from there, so one workbook is opened once. */
    private ?OpenSheet $sampled = null;

    private ?Sniffer $sniffer = null;

    /** Set only in the copy that one read uses. */
    private ?RejectWriter $rejects = null;

    /** @internal */
    public function __construct(string|Path $path, Filesystem $filesystem = new NativeLocalFilesystem())
    {
        Support::require('Reading a workbook');
        parent::__construct($path, $filesystem);
        $this->inference = new SchemaInference();
        $this->options = new ReadOptions();
    }

    public function inferSchema(SchemaInferenceBuilder $builder): self
    {
        $this->inference = $builder->build();

        return $this;
    }

    /**
     * The sheets of the first workbook, in order.
     *
     * @return list<string>
     */
    public function sheetNames(bool $withHidden = false): array
    {
        // With no columns to find, no sheet is read.
        $source = (clone $this)->withSchema(new Schema())->open($this->backend());
        $file = $source->files(new Criteria())[0] ?? throw SourcePathException::missingFile($this->uri());

        $sheets = array_filter(
            $source->workbook($file)->sheets(),
            static fn(array $sheet): bool => $withHidden || $sheet[1],
        );

        return array_values(array_map(static fn(array $sheet): string => $sheet[0], $sheets));
    }

    /** When off, an empty cell of a string column is an empty string. */
    public function withConvertEmptyToNull(bool $convertEmptyToNull): self
    {
        return $this->set(emptyToNull: $convertEmptyToNull);
    }

    public function withHeader(bool $withHeader): self
    {
        return $this->set(header: $withHeader);
    }

    /** Refuses a workbook that unpacks to more. By default 100 times its size, but from 64 MiB to 2 GiB. */
    public function withMaxUnpackedBytes(int $maxUnpackedBytes): self
    {
        return $this->set(
            maxUnpackedBytes: $maxUnpackedBytes > 0
                ? $maxUnpackedBytes
                : throw new InvalidArgumentException(
                    "The most bytes of a workbook must be at least 1, but is {$maxUnpackedBytes}.",
                ),
        );
    }

    /** When off, a row that ends before the last column is a bad record. */
    public function withMissingColumnsAsNull(bool $missingColumnsAsNull = true): self
    {
        return $this->set(missingColumnsAsNull: $missingColumnsAsNull);
    }

    /** Reads cells with these texts as null, in every column. */
    public function withNullValues(string ...$values): self
    {
        return $this->set(nullValues: array_values(array_map(self::text(...), $values)));
    }

    /** Refuses workbooks of another kind. Their content tells, whatever their names. */
    public function withReader(ExcelReader $reader): self
    {
        return $this->set(reader: $reader);
    }

    /** By default, the first visible sheet that has a value. */
    public function withSheetName(string $sheetName): self
    {
        return $this->set(sheet: self::text($sheetName));
    }

    /** Skips this many rows at the end, blank ones aside, in place of the search for notes and totals. */
    public function withSkipFooter(int $lines): self
    {
        return $this->set(skipFooter: self::rowCount($lines));
    }

    /** Skips this many rows of the sheet, in place of the search for titles. */
    public function withSkipRows(int $skipRows): self
    {
        return $this->set(skipRows: self::rowCount($skipRows));
    }

    /** Skips this many rows under the header, such as one of units. */
    public function withSkipRowsAfterHeader(int $lines): self
    {
        return $this->set(skipRowsAfterHeader: self::rowCount($lines));
    }

    /** Reads a formula that was never calculated as null, and not as a bad record. */
    public function withUnsavedFormulasAsNull(bool $unsavedFormulasAsNull = true): self
    {
        return $this->set(unsavedFormulasAsNull: $unsavedFormulasAsNull);
    }

    /** @internal */
    public function countsLines(): bool
    {
        return $this->hasPlaces();
    }

    public function extract(Backend $backend, Criteria $criteria): Generator
    {
        $reading = $this->opened();
        $reading->bodySchema();
        $source = clone $reading;
        [$reading->sampled, $source->rejects] = [null, $this->rejectWriter($backend)];

        foreach ($source->batches($backend, $criteria) as $rows) {
            // Nothing may be left pending at a yield, because the read can end there.
            $source->rejects?->flush();
            $signal = yield $rows;

            if ($signal === Signal::STOP) {
                return;
            }
        }

        $source->rejects?->flush();
    }

    /** @internal */
    public function files(Criteria $criteria): array
    {
        return array_values(array_filter(parent::files($criteria), $this->isWorkbook(...)));
    }

    public function open(Backend $backend, Resources $resources = new Resources()): static
    {
        $copy = parent::open($backend, $resources);
        $copy->sampled = null;
        $copy->sniffer = null;

        return $copy;
    }

    public function statistics(): Statistics
    {
        $source = $this->opened();
        $bytes = $source->storedBytes($source->files(new Criteria()));

        return new Statistics(size: $bytes === null ? null : Cardinality::exact($bytes));
    }

    /** @internal */
    public function widened(): ?static
    {
        if ($this->isWidened || $this->declaredSchema() !== null || $this->hasRejects()) {
            return null;
        }

        $copy = clone $this;
        $copy->isWidened = true;

        return $copy;
    }

    protected function extensions(): array
    {
        return ['xlsx', 'xlsm', 'xls', 'ods'];
    }

    protected function inferBody(iterable $files): Schema
    {
        // A stream is copied to the disk anyway, and a run cannot start it over.
        $sniffer = new Sniffer(
            $this->isWidened || !$this->isRepeatable() ? $this->inference->widened() : $this->inference,
            new ColumnUnion(
                $this->options->header,
                $this->options->missingColumnsAsNull,
                $this->inference->unionByName,
            ),
        );

        foreach ($files as $file) {
            if ($this->isWorkbook($file)) {
                $this->sampled = null;
                $sniffer->add($this->sampled = new OpenSheet($this->workbook($file), null));
            }

            if (!$sniffer->budget->wantsAnotherFile()) {
                $sniffer->isComplete = false;

                break;
            }
        }

        // With rejects no run starts over, so a column's first values would all be rejected.
        if ($this->hasRejects() && !$this->isWidened && !$sniffer->isComplete && $sniffer->untyped() !== []) {
            $whole = $this->open($this->backend(), $this->resources());
            [$whole->isWidened, $this->sampled] = [true, null];
            $whole->bodySchema();
            $sniffer = $whole->sniffer ?? $sniffer;
        }

        $this->sniffer = $sniffer;

        return $sniffer->schema($this->hasRejects());
    }

    protected function readFile(SourceFile $file, Schema $wanted, Backend $backend): Generator
    {
        $names = $this->hasPlaces() ? $wanted->add(...Places::withinFile())->names() : $wanted->names();

        // Which rows are set aside must not depend on which columns the optimizer asks for.
        foreach ($this->reader($file, $this->hasRejects() ? $this->bodySchema() : $wanted)->read() as $item) {
            if ($item instanceof Rows) {
                yield $item->select(...$names)->adoptedBy($backend);
            } else {
                ($this->rejects ?? throw $item)->add($item);
            }
        }
    }

    /** @return Generator<int, Rows> */
    private function batches(Backend $backend, Criteria $criteria): Generator
    {
        return parent::extract($backend, $criteria);
    }

    private function reader(SourceFile $file, Schema $checked): BodyReader
    {
        [$body, $sheet] = [$this->bodySchema(), $this->sampled];

        if ($sheet !== null && $sheet->workbook->file->path === $file->path) {
            $this->sampled = null;
        } else {
            $sheet = new OpenSheet($this->workbook($file), $this->declaredSchema() === null ? null : $body->names());
            $sheet->sample(self::GLIMPSE_ROWS);
        }

        $table = $sheet->table($body->names());

        if ($this->declaredSchema() !== null) {
            $byPosition = $this->options->header ? null : HeaderMatch::byPosition($table->header, $body);
            $table = $byPosition === null ? $table : new SheetTable($file->path, $byPosition);
        }

        if ($table->header !== []) {
            $this->declaredSchema() === null
                ? $this->sniffer?->check($table, $this->partitionColumns())
                : HeaderMatch::checkDeclared($table, $body, 'withSheetName()');
        }

        return new BodyReader(
            $sheet,
            $table,
            $checked,
            array_fill_keys($this->declaredSchema()?->names() ?? $this->typedColumns(), 'declared')
            + array_fill_keys($this->sniffer?->untyped() ?? [], 'untyped'),
            isClosed: $this->declaredSchema() === null && $checked->count() === $body->count(),
        );
    }

    private function workbook(SourceFile $file): Workbook
    {
        $isLocal = $this->store instanceof Disk && $this->isRepeatable();

        return new Workbook(
            $file,
            $isLocal ? null : new LocalCopy($file->path, $this->inputs()->of($file->path)),
            $this->options,
            $this->resources()->threads,
        );
    }

    /** While Excel has a workbook open, it keeps the user's name beside it in `~$name.xlsx`. */
    private function isWorkbook(SourceFile $file): bool
    {
        return !str_starts_with(basename($file->path), '~$') || str_starts_with(basename($this->uri()), '~$');
    }

    private function set(mixed ...$changes): self
    {
        $this->options = $this->options->with(...$changes);

        return $this;
    }

    private static function rowCount(int $rows): int
    {
        return $rows >= 0
            ? min($rows, 1 << 24)
            : throw new InvalidArgumentException("The number of rows to skip must be at least 0, but is {$rows}.");
    }

    private static function text(string $text): string
    {
        return mb_check_encoding($text, 'UTF-8')
            ? $text
            : throw new InvalidArgumentException(
                Fault::show($text) . ' is not valid UTF-8, as all text of a workbook is.',
            );
    }
}
