<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\CSV\IO\Extractor;

use Flow\ETL\Adapter\CSV\IO\Cells\CellSettings;
use Flow\ETL\Adapter\CSV\IO\Cells\UntypedColumns;
use Flow\ETL\Adapter\CSV\IO\Detector\FileDescriber;
use Flow\ETL\Adapter\CSV\IO\Dialect;
use Flow\ETL\Adapter\CSV\IO\Records\CSVFile;
use Flow\ETL\Adapter\CSV\IO\Records\ReadOptions;
use Flow\ETL\Adapter\CSV\IO\Spelling\Spelling;
use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\ETL\Foundation\Resources;
use Flow\ETL\IO\Extractor\Criteria;
use Flow\ETL\IO\Extractor\JudgingSource;
use Flow\ETL\IO\Extractor\RejectsRecords;
use Flow\ETL\IO\Extractor\SampledSource;
use Flow\ETL\IO\Extractor\SourceFile;
use Flow\ETL\IO\Extractor\SourceSchema;
use Flow\ETL\IO\Format\HasNativeHandle;
use Flow\ETL\IO\Format\NativeFile;
use Flow\ETL\IO\Format\NativeSource;
use Flow\ETL\IO\Format\TextFileExtractor;
use Flow\ETL\IO\Inference\SchemaInference;
use Flow\ETL\IO\Inference\SchemaInferenceBuilder;
use Flow\ETL\IO\Table\HeaderMatch;
use Flow\ETL\Values\Cardinality;
use Flow\ETL\Values\Column\Backend;
use Flow\ETL\Values\Schema;
use Flow\Filesystem\Filesystem;
use Flow\Filesystem\Local\NativeLocalFilesystem;
use Flow\Filesystem\Path;
use Flow\Native\CsvExtractor as NativeCsvExtractor;
use Flow\Native\Shape;
use Generator;

/** Reads CSV files. Each file has its own dialect and column order; columns are matched by name. */
final class CSVExtractor extends TextFileExtractor implements
    HasNativeHandle,
    JudgingSource,
    NativeSource,
    SampledSource
{
    use CellSettings;
    use RejectsRecords;

    /** How far the sample goes on when it leaves a spelling open, as the first twelve days of a month do. */
    private const SETTLING_BYTES = 64 << 20;

    private ReadOptions $options;
    private SchemaInference $inference;

    /** Set in a copy that takes a larger sample than the user asked for. */
    private ?SchemaInference $wider = null;

    /** @var array<string, CSVFile> by path; filled only in an opened copy, as are the fields below */
    private array $described = [];
    private ?Sniffer $sniffer = null;
    private ?UntypedColumns $untyped = null;
    private ?DeclaredDates $declaredDates = null;
    private ?DeclaredNumbers $declaredNumbers = null;

    /** @var null|array<array-key, Spelling> */
    private ?array $spellings = null;

    /** @param string|Path|resource $path */
    public function __construct(mixed $path, Filesystem $filesystem = new NativeLocalFilesystem())
    {
        parent::__construct($path, $filesystem);

        $this->options = new ReadOptions();
        $this->inference = new SchemaInference();
    }

    public function inferSchema(SchemaInferenceBuilder $builder): self
    {
        $this->inference = $builder->build();

        return $this;
    }

    /** Keeps the apostrophe before a cell or a name such as `'=A1`, which to_csv() puts there for spreadsheets. */
    public function verbatim(bool $verbatim = true): self
    {
        return $this->set(verbatim: $verbatim);
    }

    public function withBOMRemoval(bool $removeBOM): self
    {
        return $this->set(removeBOM: $removeBOM);
    }

    /** The most bytes to ask a file for at once. It does not limit the length of a line. */
    public function withCharactersReadInLine(int $charactersReadInLine): self
    {
        return $this->set(readBytes: self::atLeast(1, $charactersReadInLine, 'The read size'));
    }

    /** When off, an empty cell of a string column is an empty string. */
    public function withEmptyToNull(bool $emptyToNull): self
    {
        return $this->set(emptyToNull: $emptyToNull);
    }

    public function withEnclosure(string $enclosure): self
    {
        return $this->set(enclosure: Dialect::byte('enclosure', $enclosure));
    }

    /** Opts into the escape character of str_getcsv(); an empty string means none. */
    public function withEscape(string $escape): self
    {
        return $this->set(escape: $escape === '' ? null : Dialect::byte('escape', $escape));
    }

    public function withHeader(bool $withHeader): self
    {
        return $this->set(header: $withHeader);
    }

    /** Refuses a file with more columns than this; 32,768 by default. */
    public function withMaxColumns(int $maxColumns): self
    {
        return $this->set(maxColumns: self::atLeast(1, $maxColumns, 'The most columns'));
    }

    /** Ends the read at a record that, with its line break, is longer than this; 64 MiB by default. */
    public function withMaxRecordBytes(int $maxRecordBytes): self
    {
        return $this->set(maxRecordBytes: self::atLeast(1, $maxRecordBytes, 'The most bytes of a record'));
    }

    /** Accepts short records, and files that lack some of the columns. */
    public function withMissingColumnsAsNull(bool $missingColumnsAsNull = true): self
    {
        return $this->set(missingColumnsAsNull: $missingColumnsAsNull);
    }

    public function withSeparator(string $separator): self
    {
        return $this->set(separator: Dialect::byte('separator', $separator));
    }

    /** Skips this many lines at the end of each file, blank ones aside, in place of the search for notes and totals. */
    public function withSkipFooter(int $lines): self
    {
        return $this->set(skipFooter: self::atLeast(0, $lines, 'The number of lines to skip'));
    }

    /** Skips this many lines below the header of each file, such as a row of units. */
    public function withSkipRowsAfterHeader(int $lines): self
    {
        return $this->set(skipRowsAfterHeader: self::atLeast(0, $lines, 'The number of lines to skip'));
    }

    /** Skips this many lines at the top of each file, in place of the search for title lines. */
    public function withSkipRows(int $skipRows): self
    {
        return $this->set(skipRows: self::atLeast(0, $skipRows, 'The number of lines to skip'));
    }

    public function open(Backend $backend, Resources $resources = new Resources()): static
    {
        $copy = parent::open($backend, $resources);
        $copy->described = [];
        $copy->sniffer = null;
        $copy->untyped = null;
        $copy->declaredDates = null;
        $copy->declaredNumbers = null;
        $copy->spellings = null;

        return $copy;
    }

    /** @internal */
    public function widened(): ?static
    {
        if ($this->wider !== null || $this->declaredSchema() !== null || $this->hasRejects()) {
            return null;
        }

        $copy = clone $this;
        $copy->wider = $this->inference->widened();

        return $copy;
    }

    protected function options(): ReadOptions
    {
        return $this->options;
    }

    public function nativeFile(SourceFile $file, Schema $body): ?NativeFile
    {
        $described = $this->describe($file);

        return CSVScan::file($described, $body->names(), $this->spellingsIn($described));
    }

    /** @internal */
    public function nativeHandle(string $options): object
    {
        return NativeCsvExtractor::planned($options);
    }

    /** @return array{csv: !Shape::CsvExtractor} */
    public function nativeOptions(Schema $body, Schema $output, Criteria $criteria): array
    {
        return ['csv' => CSVScan::options($body, $output, $this->options, $this->untypedColumns())];
    }

    public function nativeRefusal(Schema $body): ?string
    {
        return CSVScan::refusal($body, $this->options, $this->spellings());
    }

    public function readRange(SourceFile $file, ?array $range, Schema $wanted, Backend $backend): Generator
    {
        $described = $this->describe($file);
        [$start, $end] = $range ?? [$described->dataOffset, $described->size];

        yield from $this->goodRows($this->reader($described, $wanted)->read(
            $start,
            $end,
            $this->placed($wanted),
            $backend,
        ));
    }

    protected function readSetAside(SourceFile $file, array $texts, array $lines, Backend $backend): Generator
    {
        $body = $this->bodySchema();

        return $this->reader($this->describe($file), $body)->readRecords(
            $texts,
            $lines,
            $this->placed($body),
            $backend,
        );
    }

    protected function estimateRows(int $files, ?int $bytes): ?Cardinality
    {
        $rows = $this->sniffer?->rows($files, $bytes);
        $exact = $rows?->exactly();

        // An exact count would let count() skip the read, and with it the loader's run.
        return $exact !== null && $this->hasRejects() ? Cardinality::atMost($exact) : $rows;
    }

    protected function plainExtensions(): array
    {
        return ['csv', 'tsv'];
    }

    protected function inferBody(iterable $files): Schema
    {
        $sniffer = $this->sniff($this->wider ?? $this->inference, $files);
        $wider = $this->wider === null && $this->isRepeatable() ? $this->secondSample($sniffer) : null;

        if ($wider !== null) {
            $copy = $this->open($this->backend(), $this->resources());
            $copy->wider = $wider;
            $copy->bodySchema();
            $sniffer = $copy->sniffer ?? $sniffer;
        }

        $this->sniffer = $sniffer;

        return $sniffer->schema();
    }

    /** @return array<array-key, Spelling> for the columns whose numbers or dates are not plain */
    private function spellings(): array
    {
        $source = $this->opened();

        if ($source->spellings === null) {
            $body = $source->bodySchema();
            $this->options->formats->checkNames($body);
            $source->spellings =
                array_diff_key($source->sniffer?->spellings() ?? [], array_flip($this->typedColumns()))
                + $this->options->formats->forDeclared($source->declaredColumns());
        }

        return $source->spellings;
    }

    /** @return array<array-key, Spelling> those of the source, and those that this file shows for declared numbers and dates */
    private function spellingsIn(CSVFile $file): array
    {
        $source = $this->opened();

        if ($this->declaredSchema() === null && $this->typedColumns() === []) {
            return $source->spellings();
        }

        $numbers = $source->declaredNumbers ?? new DeclaredNumbers(
            $source->declaredColumns(),
            $this->options,
            $source->sampler(),
            $this->hasRejects(),
        );

        $dates = $source->declaredDates ?? new DeclaredDates(
            $source->declaredColumns(),
            $this->options,
            $source->sampler(),
        );
        [$source->declaredNumbers, $source->declaredDates] = [$numbers, $dates];

        return $source->spellings() + $numbers->spellings($file) + $dates->spellings($file);
    }

    private function declaredColumns(): Schema
    {
        return SourceSchema::only($this->bodySchema(), $this->declaredSchema() === null ? $this->typedColumns() : null);
    }

    /** Null if the types are declared. */
    private function untypedColumns(): ?UntypedColumns
    {
        $source = $this->opened();
        $source->bodySchema();

        if ($source->sniffer === null || $source->untyped !== null) {
            return $source->untyped;
        }

        $whole = $source->widened()?->open($source->backend(), $source->resources());

        return $source->untyped = new UntypedColumns(
            $whole === null ? [] : array_values(array_diff($source->sniffer->untyped(), $this->typedColumns())),
            $this->options,
            $whole !== null && $this->isRepeatable() ? $whole->bodySchema(...) : null,
            $this->typedColumns(),
        );
    }

    /** Throws if the file's columns do not go with the schema. A column that it still lacks is null. */
    private function describe(SourceFile $file): CSVFile
    {
        $source = $this->opened();
        $body = $source->bodySchema();
        $described = $source->layout($file);

        if ($described->header === []) {
            return $described;
        }

        if ($this->declaredSchema() === null) {
            $source->sniffer?->check($described, $source->partitionColumns());

            return $described;
        }

        $names = $this->options->header ? null : HeaderMatch::byPosition($described->header, $body);
        $described = $names === null ? $described : $described->withHeader($names);
        HeaderMatch::checkDeclared($described, $body, 'withSeparator()');

        return $described;
    }

    /** For what no later row would report, so that the run would not start over for it. */
    private function secondSample(Sniffer $first): ?SchemaInference
    {
        $asked = $this->inference;

        return match (true) {
            $first->isComplete() && $first->budget->wantsAnotherFile() => null,
            $this->hasRejects() && $first->untyped() !== [] => $asked->widened(),
            $asked->sampleSize !== PHP_INT_MAX && $first->hasOpenSpelling() => new SchemaInference(
                $asked->sampleSize,
                self::SETTLING_BYTES,
                $asked->filesToSniff,
                $asked->types,
                unionByName: $asked->unionByName,
            ),
            default => null,
        };
    }

    /** @param iterable<SourceFile> $files */
    private function sniff(SchemaInference $inference, iterable $files): Sniffer
    {
        // All the text of an archive may not fit in memory, so a copy reads it and lets it go.
        $releases = ($this->wider !== null || $inference->sampleSize === PHP_INT_MAX) && $this->isRepeatable();
        $copy = $releases ? $this->open($this->backend(), $this->resources()) : $this;
        $sniffer = new Sniffer(
            $inference,
            $this->sampler($releases),
            $this->options,
            $this->inference->unionByName,
            $this->hasRejects(),
        );

        foreach ($files as $file) {
            $described = $this->layout($file);
            $sniffer->add($described->input->isPlainFile() ? $described : $copy->layout($file));

            if (!$sniffer->budget->wantsAnotherFile()) {
                break;
            }
        }

        return $sniffer;
    }

    private function reader(CSVFile $file, Schema $wanted): BodyReader
    {
        return new BodyReader(
            $file,
            $this->options,
            $this->checkedColumns($wanted),
            $this->untypedColumns(),
            $this->spellingsIn($file),
        );
    }

    private function sampler(bool $releases = false): Sampler
    {
        return $this->backend()->isNative() && NativeSampler::suits($this->options)
            ? new NativeSampler($this->options, $releases, $this->resources()->threads)
            : new PhpSampler($this->options, $releases);
    }

    private function layout(SourceFile $file): CSVFile
    {
        return $this->described[$file->path] ??= FileDescriber::describe(
            $file->path,
            $this->input($file),
            $this->options,
            $this->declaredSchema() === null ? null : $this->bodySchema()->names(),
            $this->wider?->sampleSize === PHP_INT_MAX,
        );
    }

    private function set(mixed ...$changes): self
    {
        $this->options = $this->options->with(...$changes);

        return $this;
    }

    private static function atLeast(int $least, int $value, string $setting): int
    {
        return $value >= $least
            ? $value
            : throw new InvalidArgumentException("{$setting} must be at least {$least}, but is {$value}.");
    }
}
