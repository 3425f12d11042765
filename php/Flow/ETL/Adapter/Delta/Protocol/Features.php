<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\Delta\Protocol;

use Flow\ETL\Adapter\Delta\Exception\TableException;

/**
 * The `protocol` action: what a table asks of its readers and writers. What is not implemented is refused by name.
 *
 * @internal
 */
final readonly class Features
{
    private const READABLE = [
        'columnMapping',
        'deletionVectors',
        'timestampNtz',
        'typeWidening',
        'typeWidening-preview',
        'v2Checkpoint',
        'vacuumProtocolCheck',
        'variantType',
        'variantType-preview',
    ];

    /** Beside those. Some only as long as the table makes no use of them. */
    private const WRITABLE = [
        'allowColumnDefaults',
        'appendOnly',
        'changeDataFeed',
        'checkConstraints',
        'domainMetadata',
        'generatedColumns',
        'identityColumns',
        'inCommitTimestamp',
        'invariants',
    ];

    /** What a column's metadata may say of new rows, in SQL that is not evaluated here. */
    private const COLUMN_RULES = [
        'delta.invariants' => 'an invariant (invariants)',
        'delta.generationExpression' => 'a generated value (generatedColumns)',
        'delta.identity.start' => 'an identity (identityColumns)',
        'CURRENT_DEFAULT' => 'a default (allowColumnDefaults)',
    ];

    /**
     * @param list<string> $readerFeatures
     * @param list<string> $writerFeatures
     */
    public function __construct(
        private int $readerVersion = 1,
        private int $writerVersion = 2,
        private array $readerFeatures = [],
        private array $writerFeatures = [],
    ) {}

    public static function parse(Record $protocol): self
    {
        return new self(
            $protocol->number('minReaderVersion'),
            $protocol->number('minWriterVersion'),
            $protocol->texts('readerFeatures'),
            $protocol->texts('writerFeatures'),
        );
    }

    /** @return array<string, mixed> */
    public function action(): array
    {
        return [
            'minReaderVersion' => $this->readerVersion,
            'minWriterVersion' => $this->writerVersion,
            ...($this->readerVersion < 3 ? [] : ['readerFeatures' => $this->readerFeatures]),
            ...($this->writerVersion < 7 ? [] : ['writerFeatures' => $this->writerFeatures]),
        ];
    }

    public function hasColumnMapping(): bool
    {
        return $this->readerVersion === 2 || in_array('columnMapping', $this->readerFeatures, true);
    }

    public function requireNewRows(Metadata $table): void
    {
        $this->requireWriter($table);
        $rules = array_map(
            static fn(string $key): string => (
                'it has the constraint "' . substr($key, strlen('delta.constraints.')) . '" (checkConstraints)'
            ),
            array_filter(
                array_map(strval(...), array_keys($table->properties)),
                static fn(string $key): bool => str_starts_with(strtolower($key), 'delta.constraints.'),
            ),
        );

        foreach ($table->allFields() as $field) {
            foreach (array_intersect_key(self::COLUMN_RULES, $field->metadata) as $rule) {
                $rules[] = "column \"{$field->name}\" has {$rule}";
            }
        }

        if ($rules !== []) {
            throw TableException::unsupported(
                'add rows to',
                $table->uri,
                implode(', and ', $rules) . ', which to_delta() cannot enforce. Write with a tool that can',
            );
        }
    }

    public function requireReader(Metadata $table): void
    {
        $unknown = array_filter($table->allFields(), static fn(Field $field): bool => !$field->isKnown());

        self::refuse('read', $table, [
            ...($this->readerVersion > 3 ? ["reader version {$this->readerVersion}"] : []),
            ...self::unknown($this->readerFeatures, self::READABLE),
            ...($table->format() === 'parquet' ? [] : ["the file format \"{$table->format()}\""]),
            ...(
                in_array($table->mapping, ['none', 'name', 'id'], true)
                    ? []
                    : ["the column mapping \"{$table->mapping}\""]
            ),
            ...array_map(
                static fn(Field $field): string => (
                    "the type of \"{$field->name}\" ("
                    . ($field->kind === 'map' ? "a map with {$field->children[0]->kind} keys" : $field->kind)
                    . ')'
                ),
                array_values($unknown),
            ),
        ]);
    }

    /** @param bool $copiesRows whether the rows that stay in a file are written again, as a change feed must be told */
    public function requireRemoval(Metadata $table, bool $copiesRows): void
    {
        $this->requireWriter($table);

        if ($table->isOn('delta.appendOnly')) {
            throw TableException::unsupported(
                'change or remove rows of',
                $table->uri,
                'it is append-only (delta.appendOnly). Use append()',
            );
        }

        self::refuse(
            'merge into or delete from',
            $table,
            $copiesRows && $table->isOn('delta.enableChangeDataFeed') ? ['a change data feed (changeDataFeed)'] : [],
        );
    }

    public function requireWriter(Metadata $table): void
    {
        self::refuse('write to', $table, [
            ...($this->writerVersion > 7 ? ["writer version {$this->writerVersion}"] : []),
            ...self::unknown($this->writerFeatures, [...self::READABLE, ...self::WRITABLE]),
        ]);
    }

    /** @param list<string> $needs */
    private static function refuse(string $action, Metadata $table, array $needs): void
    {
        if ($needs !== []) {
            throw TableException::unsupported(
                $action,
                $table->uri,
                'it needs support for ' . implode(' and ', $needs) . '. Use a tool that has it',
            );
        }
    }

    /**
     * @param list<string> $features
     * @param list<string> $known
     *
     * @return list<string>
     */
    private static function unknown(array $features, array $known): array
    {
        return array_map(
            static fn(string $name): string => "the table feature \"{$name}\"",
            array_values(array_diff($features, $known)),
        );
    }
}
