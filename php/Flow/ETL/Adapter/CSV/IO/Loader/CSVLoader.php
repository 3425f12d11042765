<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\CSV\IO\Loader;

use Flow\ETL\Adapter\CSV\IO\Dialect;
use Flow\ETL\Adapter\CSV\IO\Spelling\Formats;
use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\ETL\IO\Format\DecliningSink;
use Flow\ETL\IO\Format\HasNativeHandle;
use Flow\ETL\IO\Format\NameGuard;
use Flow\ETL\IO\Format\TextEncoder;
use Flow\ETL\IO\Format\TextFileLoader;
use Flow\ETL\IO\Layout\Commit\StagedWrite;
use Flow\ETL\IO\Loader\FileWriter;
use Flow\ETL\IO\Loader\WriteLayout;
use Flow\ETL\IO\Text\Encoding;
use Flow\ETL\Values\Column\Backend;
use Flow\ETL\Values\Rows;
use Flow\ETL\Values\Schema;
use Flow\Filesystem\Filesystem;
use Flow\Filesystem\Local\NativeLocalFilesystem;
use Flow\Filesystem\Path;
use Flow\Native\CsvLoader as NativeCsvLoader;

/** Writes CSV files. */
final class CSVLoader extends TextFileLoader implements DecliningSink, HasNativeHandle
{
    private WriteOptions $options;

    /** @param string|Path|resource $path */
    public function __construct(mixed $path, Filesystem $filesystem = new NativeLocalFilesystem())
    {
        parent::__construct($path, $filesystem);
        NameGuard::check($this->path, 'CSV', 'csv', 'tsv');

        $this->options = new WriteOptions();
    }

    /** Starts each file with a byte order mark, so that spreadsheets read it as UTF-8. */
    public function forSpreadsheets(bool $forSpreadsheets = true): self
    {
        return $this->set(forSpreadsheets: $forSpreadsheets);
    }

    /** Writes text as it is, with no apostrophe before a cell or a name that a spreadsheet would run as a formula. */
    public function verbatim(bool $verbatim = true): self
    {
        return $this->set(verbatim: $verbatim);
    }

    public function withDateFormat(string $dateFormat): self
    {
        return $this->set(dateFormat: $dateFormat);
    }

    /** The default, ATOM, gains microseconds for the values that have some. */
    public function withDateTimeFormat(string $dateTimeFormat): self
    {
        return $this->set(dateTimeFormat: $dateTimeFormat);
    }

    /** For floats and decimals: `.` or `,`. */
    public function withDecimalSeparator(string $decimalSeparator): self
    {
        return $this->set(decimalComma: Formats::decimalSeparator($decimalSeparator) === ',');
    }

    /** Any that mbstring knows, or Windows-1250 to 1258. A character that it lacks is an error. */
    public function withEncoding(string $encoding): self
    {
        return $this->set(encoding: Encoding::named($encoding)->name);
    }

    public function withEnclosure(string $enclosure): self
    {
        return $this->set(enclosure: Dialect::byte('enclosure', $enclosure));
    }

    /** Opts into the escape character of fputcsv(); an empty string means none. */
    public function withEscape(string $escape): self
    {
        return $this->set(escape: $escape === '' ? null : Dialect::byte('escape', $escape));
    }

    public function withHeader(bool $header): self
    {
        return $this->set(header: $header);
    }

    public function withNewLineSeparator(string $newLineSeparator): self
    {
        if ($newLineSeparator === '') {
            throw new InvalidArgumentException('The new line separator cannot be empty. Use "\n" or "\r\n".');
        }

        return $this->set(newLine: $newLineSeparator);
    }

    public function withSeparator(string $separator): self
    {
        return $this->set(separator: Dialect::byte('separator', $separator));
    }

    /** @internal */
    public function nativeHandle(string $options): object
    {
        return NativeCsvLoader::planned($options);
    }

    /** @internal */
    public function nativeFormat(WriteLayout $layout): array|string
    {
        return NativeFormat::of($layout->body, $this->options);
    }

    /** @internal The engine declines only the rows that the encoding cannot hold. */
    public function encodeDeclined(Rows $body, int $firstRow): string
    {
        throw (new Transcoder($body->schema(), $this->options))->refusal($body, $firstRow, $this->uri());
    }

    protected function encoder(Schema $body): TextEncoder
    {
        return $this->options->encoding === null
            ? new CSVEncoder($body, $this->options)
            : new Transcoder($body, $this->options);
    }

    protected function writer(WriteLayout $layout, StagedWrite $staging, Backend $backend): FileWriter
    {
        $writer = parent::writer($layout, $staging, $backend);

        return $this->options->encoding === null
            ? $writer
            : new TranscodedWriter($writer, new Transcoder($layout->body, $this->options), $this->uri());
    }

    private function set(bool|string|null ...$changes): self
    {
        $this->options = $this->options->with(...$changes);

        return $this;
    }
}
