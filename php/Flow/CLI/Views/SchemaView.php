<?php

declare(strict_types=1);

namespace Flow\CLI\Views;

use Flow\CLI\Console\Options;
use Flow\CLI\Console\Terminal;
use Flow\CLI\Console\UsageException;
use Flow\ETL\Values\Schema;
use Flow\ETL\Values\Schema\Definition;
use Symfony\Component\Console\Input\InputOption;

use function Flow\ETL\DSL\schema_to_ascii;
use function Flow\ETL\DSL\schema_to_json;
use function Flow\ETL\DSL\schema_to_php;

/** @internal */
final class SchemaView
{
    private const FORMS = [
        'output-pretty' => 'Prints indented JSON',
        'output-php' => 'Prints PHP code',
        'output-table' => 'Prints a table',
        'output-ascii' => 'Prints a line for each column',
    ];

    /** @return list<InputOption> */
    public static function options(): array
    {
        return array_map(Options::switch(...), array_keys(self::FORMS), array_values(self::FORMS));
    }

    public static function show(Schema $schema, Options $options, Terminal $terminal, bool $isPretty = false): void
    {
        $forms = array_values(array_filter(array_keys(self::FORMS), $options->isOn(...)));
        // Indenting concerns JSON alone, and gives way to any other form.
        $others = array_values(array_diff($forms, ['output-pretty']));

        match (count($others) > 1 ? 'several' : $others[0] ?? null) {
            'several' => throw new UsageException('Give only one of --' . implode(' and --', $others) . '.'),
            'output-php' => $terminal->emit(rtrim(schema_to_php($schema)) . "\n"),
            'output-table' => self::table($schema, $terminal),
            'output-ascii' => $terminal->show(schema_to_ascii($schema)),
            default => $terminal->emit(schema_to_json($schema, $isPretty || $forms !== []) . "\n"),
        };
    }

    public static function table(Schema $schema, Terminal $terminal): void
    {
        $terminal->table(['name', 'type', 'nullable', 'metadata'], array_map(static fn(Definition $column): array => [
            $column->name(),
            $column->type()->toString(),
            $column->isNullable(),
            (string) json_encode($column->metadata()->normalize(), JSON_INVALID_UTF8_SUBSTITUTE),
        ], $schema->all()));
    }
}
