<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\JSON\IO\Loader;

use Flow\ETL\IO\Format\CellFormat;
use Flow\ETL\IO\Native\Description\NoKernel;
use Flow\ETL\Values\Schema;
use Flow\ETL\Values\Schema\Definition;
use Flow\Native\Shape;
use Flow\Types\Type;
use Flow\Types\Type\Logical\ListType;
use Flow\Types\Type\Logical\MapType;
use Flow\Types\Type\Logical\StructureType;
use Flow\Types\Types;
use JsonException;

/**
 * The settings of the JSON writers, for the native engine.
 *
 * @internal
 */
final readonly class NativeFormat
{
    /** Text that is not UTF-8 is left to PHP, whatever the flags say of it. */
    private const KNOWN_FLAGS =
        JSON_THROW_ON_ERROR
            | JSON_PRETTY_PRINT
            | JSON_PARTIAL_OUTPUT_ON_ERROR
            | JSON_INVALID_UTF8_IGNORE
            | JSON_INVALID_UTF8_SUBSTITUTE
            | JSON_UNESCAPED_SLASHES
            | JSON_UNESCAPED_UNICODE
            | JSON_PRESERVE_ZERO_FRACTION;

    public function __construct(
        private WriteOptions $options,
    ) {}

    /** @return array{json: !Shape::JsonLoader}|string the format, or why PHP has to write */
    public function of(Schema $body, ?ArrayEncoder $array): array|string
    {
        if (($this->options->flags & ~self::KNOWN_FLAGS) !== 0) {
            return 'one of the JSON flags needs the PHP writer';
        }

        try {
            $members = array_map(fn(Definition $column): array => $this->member(
                $column->name(),
                $column->type(),
            ), $body->all());
        } catch (NoKernel|JsonException $refusal) {
            return $refusal->getMessage();
        }

        return ['json' => [
            'members' => $members,
            'escapes_slashes' => !$this->options->has(JSON_UNESCAPED_SLASHES),
            'escapes_unicode' => !$this->options->has(JSON_UNESCAPED_UNICODE),
            'keeps_zero_fraction' => $this->options->has(JSON_PRESERVE_ZERO_FRACTION),
            'array' => $array === null
                ? null
                : [
                    'header' => $array->header(),
                    'separator' => $array->separator(),
                    'footer' => $array->footer(),
                    'indents' => $this->options->has(JSON_PRETTY_PRINT),
                ],
        ]];
    }

    /** @return !Shape::JsonMember */
    private function member(int|string $name, Type $type): array
    {
        $type = Types::bare($type);
        $children = match (true) {
            $type instanceof ListType => [$type->element()],
            $type instanceof MapType => [$type->value()],
            $type instanceof StructureType => $type->elements(),
            default => [],
        };

        return [
            'label' => base64_encode((new ValueWriter($this->options))->name($name)),
            ...CellFormat::of($type, $this->options->dateFormat, $this->options->dateTimeFormat),
            'children' => array_map($this->member(...), array_keys($children), $children),
        ];
    }
}
