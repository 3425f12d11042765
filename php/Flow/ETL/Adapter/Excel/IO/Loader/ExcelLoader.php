<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\Excel\IO\Loader;

use Flow\ETL\Adapter\Excel\IO\SheetName;
use Flow\ETL\Adapter\Excel\IO\Support;
use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\ETL\IO\Format\NameGuard;
use Flow\ETL\IO\Format\NativeSink;
use Flow\ETL\IO\Format\PushedWriter;
use Flow\ETL\IO\Layout\Commit\StagedWrite;
use Flow\ETL\IO\Loader\FileLoader;
use Flow\ETL\IO\Loader\FileWriter;
use Flow\ETL\IO\Loader\WriteLayout;
use Flow\ETL\IO\Native\Description\Zones;
use Flow\ETL\IO\Table\Fault;
use Flow\ETL\IO\Text\Compression;
use Flow\ETL\Values\Column\Backend;
use Flow\ETL\Values\Column\NativeType;
use Flow\ETL\Values\Schema;
use Flow\ETL\Values\Schema\Definition;
use Flow\Filesystem\Filesystem;
use Flow\Filesystem\Local\NativeLocalFilesystem;
use Flow\Filesystem\Path;
use Flow\Native\Shape;

/** Writes workbooks with typed cells under a bold, frozen header. The extension encodes them on every backend. */
final class ExcelLoader extends FileLoader implements NativeSink
{
    private const MOST_COLUMNS = 16_384;
    private const DATE_FORMAT = 'yyyy-mm-dd';
    private const DATE_TIME_FORMAT = 'yyyy-mm-dd hh:mm:ss';

    private string $dateFormat = self::DATE_FORMAT;

    private string $dateTimeFormat = self::DATE_TIME_FORMAT;

    private bool $hasHeader = true;

    private ?string $sheetColumn = null;

    private ?string $sheetName = null;

    private ?string $timeFormat = null;

    private ExcelWriter $kind;

    /** @internal */
    public function __construct(string|Path $path, Filesystem $filesystem = new NativeLocalFilesystem())
    {
        Support::require('Writing a workbook');
        parent::__construct($path, $filesystem);
        $this->kind = str_ends_with(strtolower($this->path->location()), '.ods') ? ExcelWriter::ODS : ExcelWriter::XLSX;
        NameGuard::check($this->path, 'a workbook', 'xlsx', 'ods');

        if (Compression::of($this->path) !== null) {
            throw new InvalidArgumentException(
                "Cannot write a workbook to \"{$this->uri()}\": it is compressed already. End the name with .xlsx or .ods.",
            );
        }
    }

    /** Throws: it takes OpenSpout's styles. */
    public function withCellStyler(CellStyler $styler): self
    {
        throw self::needsOpenSpout('withCellStyler()');
    }

    /** How Excel shows dates, as in `dd.mm.yyyy`. */
    public function withDateFormat(string $format): self
    {
        $this->dateFormat = self::dateFormat($format);

        return $this;
    }

    /** How Excel shows datetimes, as in `dd.mm.yyyy hh:mm`. */
    public function withDateTimeFormat(string $format): self
    {
        $this->dateTimeFormat = self::dateFormat($format);

        return $this;
    }

    public function withHeader(bool $withHeader = true): self
    {
        $this->hasHeader = $withHeader;

        return $this;
    }

    /** Throws: it takes one of OpenSpout's styles. */
    public function withHeaderStyle(object $style): self
    {
        throw self::needsOpenSpout('withHeaderStyle()');
    }

    public function withSheetName(string $sheetName): self
    {
        $this->sheetName = $this->sheetColumn === null ? SheetName::checked($sheetName) : throw self::twoNames();

        return $this;
    }

    /** Gives each value of the column a sheet. The column is not written. */
    public function withSheetNameFromColumn(string $columnName): self
    {
        $this->sheetColumn = $this->sheetName === null ? $columnName : throw self::twoNames();

        return $this;
    }

    /** The text of times, in a format of `DateInterval`. */
    public function withTimeFormat(string $format): self
    {
        $this->timeFormat = $format;

        return $this;
    }

    public function withWriter(ExcelWriter $writer): self
    {
        NameGuard::check($this->path, $writer->name, strtolower($writer->name));
        $this->kind = $writer;

        return $this;
    }

    /** Throws: it takes OpenSpout's options. */
    public function withWriterOptions(object $options): self
    {
        throw self::needsOpenSpout('withWriterOptions()');
    }

    /** @internal */
    public function bind(Schema $schema): WriteLayout
    {
        $layout = parent::bind($schema);
        $width = $layout->body->count() - (int) ($this->sheetIndex($layout->body) !== null);
        $hasFormats = [$this->dateFormat, $this->dateTimeFormat] !== [self::DATE_FORMAT, self::DATE_TIME_FORMAT];
        $badNames = array_filter(
            $this->hasHeader ? $layout->body->names() : [],
            static fn(string $name): bool => (
                strlen($name) > 32_767
                || preg_match('/^[^\x00-\x08\x0B\x0C\x0E-\x1F\x{FFFE}\x{FFFF}]*+$/Du', $name) !== 1
            ),
        );

        $problem = match (true) {
            $width > self::MOST_COLUMNS => "there are {$width} columns, and a sheet holds 16,384. Drop or unpivot some",
            $width === 0 && $this->sheetColumn !== null => 'no column is left beside the one that names the sheets',
            $badNames !== [] => 'no cell can hold the name '
                . Fault::show((string) current($badNames))
                . '. Rename the column',
            $hasFormats && $this->kind === ExcelWriter::ODS
                => "Excel's date formats do not apply to ODS. Leave them out, or write XLSX",
            default => null,
        };

        return $problem === null
            ? $layout
            : throw new InvalidArgumentException("Cannot write \"{$this->uri()}\": {$problem}.");
    }

    /** @internal */
    public function nativeFormat(WriteLayout $layout): array|string
    {
        $names = $this->texts($layout)->names;

        return $names === [] ? $this->format($layout->body) : "PHP makes text of the column \"{$names[0]}\"";
    }

    protected function writer(WriteLayout $layout, StagedWrite $staging, Backend $backend): FileWriter
    {
        $texts = $this->texts($layout);

        return new PushedWriter(
            $this,
            $layout,
            $this->format($texts->stored),
            $texts->stored,
            $backend,
            $texts->of(...),
        );
    }

    private function texts(WriteLayout $layout): TextColumns
    {
        return new TextColumns($layout->body, $this->timeFormat, $this->sheetColumn);
    }

    private function sheetIndex(Schema $body): ?int
    {
        return $this->sheetColumn === null ? null : $body->indexOf($this->sheetColumn);
    }

    /** @return array{excel: !Shape::ExcelLoader} */
    private function format(Schema $stored): array
    {
        return ['excel' => [
            'is_ods' => $this->kind === ExcelWriter::ODS,
            'has_header' => $this->hasHeader,
            'sheet' => $this->sheetName ?? 'Sheet1',
            'sheet_column' => $this->sheetIndex($stored),
            'columns' => array_map(static fn(Definition $column): array => [
                'name' => mb_scrub($column->name(), 'UTF-8'),
                'type' => NativeType::describe($column->type()),
                'zone' => Zones::of($column->type()),
            ], $stored->all()),
            'date_format' => $this->dateFormat,
            'datetime_format' => $this->dateTimeFormat,
        ]];
    }

    /** PHP's `Y-m-d H:i:s` is an easy slip, and Excel would call the workbook damaged or show another date. */
    private static function dateFormat(string $format): string
    {
        $letters = (string) preg_replace('~"[^"]*"|\\\\.|\[[^\]]*\]|AM/PM|A/P~i', '', $format);

        return preg_match('/^[^\x00-\x1F]{1,255}$/Du', $format) === 1
        && preg_match('/[dmyhs]/i', $letters) === 1
        && preg_match('/["acfi-ln-rt-xz]|(?<!y)y(?!y)/i', $letters) !== 1
            ? $format
            : throw new InvalidArgumentException(
                Fault::show($format)
                    . ' is no date format of Excel. Write it as in "dd.mm.yyyy hh:mm", with other letters in quotes.',
            );
    }

    private static function twoNames(): InvalidArgumentException
    {
        return new InvalidArgumentException(
            'Name the sheets with withSheetName() or with withSheetNameFromColumn(), not both.',
        );
    }

    private static function needsOpenSpout(string $method): InvalidArgumentException
    {
        return new InvalidArgumentException(
            "{$method} needs a workbook written by OpenSpout, which Flow Native does not use. Leave it out: "
            . 'the header is bold and frozen, and the columns fit their values.',
        );
    }
}
