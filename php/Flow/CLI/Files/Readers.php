<?php

declare(strict_types=1);

namespace Flow\CLI\Files;

use Flow\CLI\Console\Options;
use Flow\ETL\Adapter\CSV\IO\Extractor\CSVExtractor;
use Flow\ETL\Adapter\Excel\IO\Extractor\ExcelExtractor;
use Flow\ETL\Adapter\JSON\IO\Extractor\RecordExtractor;
use Flow\ETL\Adapter\XML\IO\Extractor\XMLExtractor;
use Flow\ETL\IO\Extractor\FileExtractor;
use Flow\ETL\IO\Format\TextFileExtractor;
use Flow\ETL\IO\Inference\SchemaInferenceBuilder;
use Symfony\Component\Console\Input\InputOption;

use function Flow\ETL\Adapter\Arrow\from_arrow;
use function Flow\ETL\Adapter\CSV\from_csv;
use function Flow\ETL\Adapter\Delta\from_delta;
use function Flow\ETL\Adapter\Excel\DSL\from_excel;
use function Flow\ETL\Adapter\JSON\from_json;
use function Flow\ETL\Adapter\JSON\from_json_lines;
use function Flow\ETL\Adapter\Parquet\from_parquet;
use function Flow\ETL\Adapter\Text\from_text;
use function Flow\ETL\Adapter\XML\from_xml;
use function Flow\ETL\DSL\infer_schema;
use function Flow\ETL\DSL\schema_from_json;
use function Flow\Floe\DSL\from_floe;

/** @internal Makes each format's reader from the options. Those of other formats are passed over. */
final class Readers
{
    public function __construct(
        private readonly Options $options,
    ) {}

    /** @return list<InputOption> */
    public static function options(): array
    {
        return [
            Options::value('input-file-format', 'One of ' . FileFormat::names() . '; detected by default'),
            Options::value('input-file-limit', 'Reads at most this many rows'),
            Options::value('input-file-offset', 'Skips this many rows'),
            Options::value('input-schema', 'A JSON file as `flow schema` prints it, in place of inference'),
            Options::value('input-encoding', 'Of a text file, such as Windows-1252'),
            Options::value('input-skip-rows', 'The lines above the table, in CSV and Excel'),
            Options::value('input-skip-footer', 'The lines below the table, in CSV and Excel'),
            Options::switch('input-csv-header', 'Whether the first line names the columns'),
            Options::switch('input-csv-empty-to-null', 'Whether an empty cell is null'),
            Options::value('input-csv-separator', 'Detected by default; \t is a tab'),
            Options::value('input-csv-enclosure', 'The quote character'),
            Options::value('input-csv-escape', 'The character that escapes a quote'),
            Options::value('input-json-pointer', 'Where the rows are, such as /data/items'),
            Options::switch('input-json-pointer-column-name', 'Gives one column, named as the pointer'),
            Options::switch('input-excel-header', 'Whether the first row names the columns'),
            Options::value('input-excel-sheet-name', 'The sheet to read'),
            Options::value('input-xml-node-path', 'The element of each row, such as catalog/product'),
            Options::switch('input-xml-columns', 'Gives a typed column for each attribute and child'),
            Options::value('input-xml-buffer-size', 'The bytes to read at a time'),
            Options::repeated('input-parquet-columns', 'Reads only this column'),
            Options::value('input-delta-version', 'Reads the table as it was at this version'),
            Options::value('schema-sample-size', 'The rows that types are inferred from; -1 for all'),
            Options::value('schema-files-to-sniff', 'The files that types are inferred from; -1 for all'),
            Options::switch('schema-all-strings', 'Reads every cell as a string'),
            Options::switch('schema-union-by-name', 'Gives the columns of all files'),
        ];
    }

    public function of(FileFormat $format, string $path): FileExtractor
    {
        $unites = $this->options->isOn('schema-union-by-name');
        $reader = match ($format) {
            FileFormat::Csv, FileFormat::Tsv => $this->csv($path, $format),
            FileFormat::Json => $this->json(from_json($path)),
            FileFormat::JsonLines => $this->json(from_json_lines($path)),
            FileFormat::Excel, FileFormat::Ods => $this->excel($path),
            FileFormat::Xml => $this->xml($path),
            FileFormat::Text => from_text($path),
            FileFormat::Parquet => from_parquet($path, $this->options->all('input-parquet-columns'))->unionByName(
                $unites,
            ),
            FileFormat::Floe => from_floe($path)->unionByName($unites),
            FileFormat::Arrow => from_arrow($path)->unionByName($unites),
            FileFormat::Delta => $this->delta($path),
        };

        if ($reader instanceof TextFileExtractor) {
            Setting::apply($this->options->text('input-encoding'), $reader->withEncoding(...));
        }

        $schema = $this->options->text('input-schema');

        return $schema === null ? $reader : $reader->withSchema(schema_from_json((new InputFile($schema))->content()));
    }

    private function csv(string $path, FileFormat $format): CSVExtractor
    {
        $isTabbed = $format === FileFormat::Tsv && $this->options->text('input-file-format') !== null;
        $reader = from_csv(
            $path,
            empty_to_null: $this->options->answer('input-csv-empty-to-null') ?? true,
            separator: $this->options->characters('input-csv-separator') ?? ($isTabbed ? "\t" : null),
            enclosure: $this->options->text('input-csv-enclosure'),
            escape: $this->options->text('input-csv-escape'),
        );
        $this->table($reader, 'input-csv-header');

        return $reader;
    }

    private function excel(string $path): ExcelExtractor
    {
        $reader = from_excel($path);
        Setting::apply($this->options->text('input-excel-sheet-name'), $reader->withSheetName(...));
        $this->table($reader, 'input-excel-header');

        return $reader;
    }

    private function table(CSVExtractor|ExcelExtractor $reader, string $header): void
    {
        Setting::apply($this->options->answer($header), $reader->withHeader(...));
        Setting::apply($this->options->number('input-skip-rows'), $reader->withSkipRows(...));
        Setting::apply($this->options->number('input-skip-footer'), $reader->withSkipFooter(...));
        $reader->inferSchema($this->inference());
    }

    private function json(RecordExtractor $reader): RecordExtractor
    {
        $pointer = $this->options->text('input-json-pointer');
        $reader->inferSchema($this->inference());

        return $pointer === null
            ? $reader
            : $reader->withPointer($pointer, $this->options->isOn('input-json-pointer-column-name'));
    }

    private function xml(string $path): XMLExtractor
    {
        $reader = from_xml($path, $this->options->text('input-xml-node-path') ?? '');
        Setting::apply($this->options->number('input-xml-buffer-size', 1), $reader->withBufferSize(...));

        return $this->options->isOn('input-xml-columns')
            ? $reader->asColumns()->inferSchema($this->inference())
            : $reader;
    }

    private function delta(string $path): FileExtractor
    {
        $reader = from_delta($path);
        Setting::apply($this->options->number('input-delta-version'), $reader->withVersion(...));

        return $reader;
    }

    private function inference(): SchemaInferenceBuilder
    {
        $builder = infer_schema();
        Setting::apply($this->options->number('schema-sample-size', 1, takesAll: true), $builder->sampleSize(...));
        Setting::apply($this->options->number('schema-files-to-sniff', 1, takesAll: true), $builder->filesToSniff(...));
        Setting::apply($this->options->answer('schema-union-by-name'), $builder->unionByName(...));

        return $this->options->isOn('schema-all-strings') ? $builder->allStrings() : $builder;
    }
}
