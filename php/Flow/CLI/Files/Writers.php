<?php

declare(strict_types=1);

namespace Flow\CLI\Files;

use Flow\CLI\Console\Options;
use Flow\CLI\Console\UsageException;
use Flow\CLI\Console\Visible;
use Flow\ETL\Adapter\CSV\IO\Loader\CSVLoader;
use Flow\ETL\Adapter\Excel\IO\Loader\ExcelWriter;
use Flow\ETL\Adapter\JSON\IO\Loader\RecordLoader;
use Flow\ETL\Adapter\XML\IO\Loader\XMLLoader;
use Flow\ETL\IO\Filesystem\SaveMode;
use Flow\ETL\IO\Loader;
use Flow\ETL\IO\Stream\Endpoint;
use Flow\Filesystem\Path\Address;
use Symfony\Component\Console\Input\InputOption;

use function Flow\ETL\Adapter\Arrow\to_arrow;
use function Flow\ETL\Adapter\CSV\to_csv;
use function Flow\ETL\Adapter\Delta\to_delta;
use function Flow\ETL\Adapter\Excel\DSL\to_excel;
use function Flow\ETL\Adapter\JSON\to_json;
use function Flow\ETL\Adapter\JSON\to_json_lines;
use function Flow\ETL\Adapter\Parquet\to_parquet;
use function Flow\ETL\Adapter\Text\to_text;
use function Flow\ETL\Adapter\XML\to_xml;
use function Flow\Floe\DSL\to_floe;

/** @internal Makes each format's writer from the options. */
final class Writers
{
    public function __construct(
        private readonly Options $options,
    ) {}

    /** @return list<InputOption> */
    public static function options(): array
    {
        return [
            Options::value('output-file-format', 'One of ' . FileFormat::names() . '; by the extension, and csv for -'),
            Options::switch('output-overwrite', 'Replaces the output if it exists'),
            Options::switch('output-csv-header', 'Whether the first line names the columns'),
            Options::value('output-csv-separator', 'A comma by default; \t is a tab'),
            Options::value('output-csv-enclosure', 'The quote character'),
            Options::value('output-csv-escape', 'The character that escapes a quote'),
            Options::value('output-csv-new-line-separator', 'Such as \r\n'),
            Options::value('output-csv-date-time-format', 'As for PHP\'s date()'),
            Options::value('output-json-date-time-format', 'As for PHP\'s date()'),
            Options::switch('output-json-rows-in-new-line', 'Puts each row of an array on a line'),
            Options::value('output-xml-root-element', 'By default rows'),
            Options::value('output-xml-row-element', 'By default row'),
            Options::value('output-xml-attribute-prefix', 'Columns that start so become attributes; by default _'),
            Options::value('output-xml-date-time-format', 'As for PHP\'s date()'),
        ];
    }

    public static function isStandardOutput(string $name): bool
    {
        return in_array($name, ['-', 'php://stdout', '/dev/stdout', '/dev/fd/1'], true);
    }

    public function of(string $name): Loader
    {
        $format = $this->format($name);
        $path = self::isStandardOutput($name) ? self::standardOutput($format) : $name;
        $writer = match ($format) {
            FileFormat::Csv => $this->csv($path, ','),
            FileFormat::Tsv => $this->csv($path, "\t"),
            FileFormat::Json => $this->json(to_json($path)->withRowsInNewLines($this->options->isOn(
                'output-json-rows-in-new-line',
            ))),
            FileFormat::JsonLines => $this->json(to_json_lines($path)),
            FileFormat::Xml => $this->xml($path),
            FileFormat::Text => to_text($path),
            FileFormat::Excel => to_excel($path),
            FileFormat::Ods => to_excel($path)->withWriter(ExcelWriter::ODS),
            FileFormat::Parquet => to_parquet($path),
            FileFormat::Floe => to_floe($path),
            FileFormat::Arrow => to_arrow($path),
            FileFormat::Delta => to_delta($path),
        };

        return $writer->saveMode(
            $this->options->isOn('output-overwrite') ? SaveMode::Overwrite : SaveMode::ExceptionIfExists,
        );
    }

    private function format(string $name): FileFormat
    {
        $given = $this->options->text('output-file-format');

        return match (true) {
            $name === '' => throw new UsageException('The name of the output is empty.'),
            $given !== null => FileFormat::named($given, 'output-file-format'),
            self::isStandardOutput($name) => FileFormat::Csv,
            default => FileFormat::ofName($name)
                ?? (
                    InputFile::isDeltaTable(new Endpoint($name))
                        ? FileFormat::Delta
                        : throw new UsageException(sprintf(
                            'Cannot tell the format of "%s" from its name. Give --output-file-format, with one of %s.',
                            Address::shown($name),
                            FileFormat::names(),
                        ))
                ),
        };
    }

    /** A pipe or a file gets the bytes as they are, and a terminal gets no control characters. */
    private static function standardOutput(FileFormat $format): string
    {
        if ($format === FileFormat::Delta) {
            throw new UsageException('A Delta table is a directory, and cannot go to standard output.');
        }

        if (!stream_isatty(STDOUT)) {
            return 'php://stdout';
        }

        if (!$format->isText()) {
            throw new UsageException(
                "The format {$format->value} is binary. Name a file, or redirect standard output.",
            );
        }

        ob_start(Visible::text(...), 1);

        return 'php://output';
    }

    private function csv(string $path, string $separator): CSVLoader
    {
        $writer = to_csv($path, separator: $this->options->characters('output-csv-separator') ?? $separator);
        Setting::apply($this->options->answer('output-csv-header'), $writer->withHeader(...));
        Setting::apply($this->options->text('output-csv-enclosure'), $writer->withEnclosure(...));
        Setting::apply($this->options->text('output-csv-escape'), $writer->withEscape(...));
        Setting::apply($this->options->characters('output-csv-new-line-separator'), $writer->withNewLineSeparator(...));
        Setting::apply($this->options->text('output-csv-date-time-format'), $writer->withDateTimeFormat(...));

        return $writer;
    }

    private function json(RecordLoader $writer): RecordLoader
    {
        Setting::apply($this->options->text('output-json-date-time-format'), $writer->withDateTimeFormat(...));

        return $writer;
    }

    private function xml(string $path): XMLLoader
    {
        $writer = to_xml($path);
        Setting::apply($this->options->text('output-xml-root-element'), $writer->withRootElementName(...));
        Setting::apply($this->options->text('output-xml-row-element'), $writer->withRowElementName(...));
        Setting::apply($this->options->text('output-xml-attribute-prefix'), $writer->withAttributePrefix(...));
        Setting::apply($this->options->text('output-xml-date-time-format'), $writer->withDateTimeFormat(...));

        return $writer;
    }
}
