<?php

declare(strict_types=1);

namespace Flow\Tests\Native;

use LogicException;

/** The Rust types that cross the boundary as JSON, as PHP array shapes. It follows serde's default representation. */
final class PlanShape
{
    public const FILE = __DIR__ . '/../../stubs/Shape.php';

    private const ITEM = '/^(#\[derive\([^)]*erialize\b.*\n(?:#\[serde.*\n)*)(?:pub\S* )?(struct|enum) (\w+)(?:<(\w+)>)? ?(\{[^\n]*\n(?s:.*?)^\}|\(.*\))/m';

    /** @var array<string, array{module: string, serde: string, kind: string, name: string, parameter: string, body: string}> */
    private array $items = [];

    private readonly int $version;

    /** @param array<string, string> $sources by module */
    public function __construct(array $sources)
    {
        $this->version = (int) explode('const VERSION: u32 =', $sources['crate::plan'])[1];

        foreach ($sources as $module => $source) {
            preg_match_all(self::ITEM, (string) preg_replace('~^\s*//.*\n~m', '', $source), $items, PREG_SET_ORDER);

            foreach ($items as [, $serde, $kind, $name, $parameter, $body]) {
                // Each format has names such as WriteOptions, and several kernels have a Description.
                $isShared =
                    preg_match('/^crate::formats::(\w+)::/', $module, $owner) === 1
                    || $name === 'Description' && preg_match('/(\w+)$/', $module, $owner) === 1;
                $alias = $isShared && stripos($name, $owner[1]) !== 0 ? ucfirst($owner[1]) . $name : $name;
                // The analyzer would read this one as its own `scalar`.
                $alias = $alias === 'Scalar' ? 'Constant' : $alias;
                $this->items[$alias] = isset($this->items[$alias])
                    ? throw new LogicException("Two types of the plan are called {$alias}.")
                    : compact('module', 'serde', 'kind', 'name', 'parameter', 'body');
            }
        }

        ksort($this->items);
    }

    public static function ofEngine(): self
    {
        return new self(RustSources::all());
    }

    /** Whether a library that was written for the pinned shape would take this engine for its own, and be wrong. */
    public function needsNewVersion(string $pinned): bool
    {
        return $pinned !== $this->toString() && str_contains($pinned, "plan version {$this->version}.");
    }

    public function toString(): string
    {
        $aliases = '';

        foreach ($this->items as $alias => $item) {
            $aliases .= " * @type {$alias} = " . wordwrap($this->definition($item, []), 90, "\n *     ") . "\n";
        }

        return <<<PHP
            <?php

            declare(strict_types=1);

            namespace Flow\\Native;

            /**
             * The JSON that the library and the engine exchange, in plan version {$this->version}. Only the analyzer reads this file.
             * tools/plan-shape.php writes it from the Rust types, which have the comments.
             *
             * @internal
             *
            {$aliases} */
            interface Shape {}

            PHP;
    }

    /** @param array<string, string> $arguments */
    private function definition(array $item, array $arguments): string
    {
        $type = fn(string $rust): string => $this->type($rust, $item, $arguments);

        if (preg_match('/from = "(.*?)"/', $item['serde'], $from) === 1) {
            return $type($from[1]);
        }

        if ($item['kind'] === 'struct') {
            return self::payload($item['body'], $type);
        }

        $variants = [];

        foreach (self::split($item['body']) as $variant) {
            preg_match('/^(\w+)\s*(.*)/s', $variant, $parts);
            $name = str_contains($item['serde'], 'snake_case')
                ? strtolower((string) preg_replace('/\B[A-Z]/', '_$0', $parts[1]))
                : $parts[1];
            $variants[$name] = $parts[2] === '' ? null : self::payload($parts[2], $type);
        }

        return preg_match('/tag = "(\w+)"/', $item['serde'], $tag) === 1
            ? self::tagged($tag[1], $variants, isSent: str_contains($item['serde'], 'Deserialize'))
            : self::keyed($variants);
    }

    /** The analyzer merges the arrays of a long union into one with optional keys, so they are written that way. */
    private static function keyed(array $variants): string
    {
        $choices = array_map(static fn(string $name): string => "'{$name}'", array_keys($variants, null, true));
        $keys = array_map(
            static fn(string $name): string => "{$name}?: {$variants[$name]}",
            array_keys(array_filter($variants)),
        );

        return (
            '(' . implode(' | ', $keys === [] ? $choices : [...$choices, 'array{' . implode(', ', $keys) . '}']) . ')'
        );
    }

    /** What PHP sends is merged in the same way. */
    private static function tagged(string $tag, array $variants, bool $isSent): string
    {
        $fields = array_map(static fn(?string $payload): string => match (true) {
            $payload === null => '',
            str_starts_with($payload, 'array{') => ', ' . substr($payload, strlen('array{'), -1),
            default => ', ...',
        }, $variants);

        return $isSent
            ? "array{{$tag}: '"
            . implode("' | '", array_keys($fields))
            . "'"
            . preg_replace('/(, \w+):/', '$1?:', implode('', $fields))
            . '}'
            : '('
            . implode(' | ', array_map(
                static fn(string $name): string => "array{{$tag}: '{$name}'{$fields[$name]}}",
                array_keys($fields),
            ))
            . ')';
    }

    /** @param array<string, string> $arguments */
    private function type(string $rust, array $user, array $arguments): string
    {
        preg_match('/^(?:(\w+)::)?([^<(\[]*)(.*)$/s', $rust, $parts);
        [, $path, $name, $brackets] = $parts;
        $inner = array_map(fn(string $part): string => $this->type($part, $user, $arguments), self::split($brackets));

        return match (true) {
            $name === $user['parameter'] && $name !== '' => $arguments[$name] ?? 'mixed',
            $rust === '()' => 'null',
            str_starts_with($rust, '(') => 'array{' . implode(', ', $inner) . '}',
            in_array($name, ['', 'Vec', 'HashSet', 'BTreeSet'], true) => "list<{$inner[0]}>",
            $name === 'Box', $name === 'Arc' => $inner[0],
            $name === 'Option' => "{$inner[0]}|null",
            $name === 'BTreeMap' => "array<{$inner[0]}, {$inner[1]}>",
            $name === 'Value' => 'mixed',
            $name === 'Range' => 'array{start: int, end: int}',
            $name === 'bool' => 'bool',
            $name === 'String', $name === "&'static str" => 'string',
            preg_match('/^([iu]\d+|usize|NonZero\w+)$/', $name) === 1 => 'int',
            default => $this->reference($path, $name, $inner, $user),
        };
    }

    /** @param list<string> $inner */
    private function reference(string $path, string $name, array $inner, array $user): string
    {
        $named = array_filter($this->items, static fn(array $item): bool => $item['name'] === $name);
        $nearness = array_map(static fn(array $item): int => $path === ''
            ? strspn($item['module'] ^ $user['module'], "\0")
            : (int) str_contains($item['module'], $path), $named);
        $alias = $named === []
            ? throw new LogicException("{$user['name']} holds a {$name}, whose shape is unknown.")
            : array_search(max($nearness), $nearness, true);

        return match (true) {
            // The analyzer cannot follow a shape into itself. It checks each level where that is made.
            $alias === 'Type' && $user['name'] === 'Field', $named[$alias] === $user => 'array<string, mixed>',
            $inner !== [] => $this->definition($named[$alias], [$named[$alias]['parameter'] => $inner[0]]),
            default => $alias,
        };
    }

    /** The shape of `{ fields }` or of `(types)`. */
    private static function payload(string $body, callable $type): string
    {
        if (str_starts_with($body, '(')) {
            $types = array_map($type, self::split($body));

            return count($types) === 1 ? $types[0] : 'array{' . implode(', ', $types) . '}';
        }

        [$fields, $isOpen] = [[], false];

        foreach (self::split($body) as $field) {
            preg_match('/^(#\[.*?\])?\s*(?:pub\S* )?(\w+): (.*)$/s', $field, $parts);
            [, $serde, $name, $rust] = $parts;
            $name = explode('"', $serde)[1] ?? $name;
            $isOpen = $isOpen || str_contains($serde, 'flatten');

            if (preg_match('/flatten|skip/', $serde) !== 1) {
                $isOptional = str_contains($serde, 'default') || str_starts_with($rust, 'Option<');
                $fields[] = $name . ($isOptional ? '?: ' : ': ') . $type($rust);
            }
        }

        return 'array{' . implode(', ', $isOpen ? [...$fields, '...'] : $fields) . '}';
    }

    /** @return list<string> what stands between the commas in a pair of brackets */
    private static function split(string $bracketed): array
    {
        preg_match_all(
            '/(?:[^,<>(){}\[\]]|([<({\[](?:[^<>(){}\[\]]|(?1))*[>)}\]]))+/',
            substr($bracketed, 1, -1),
            $parts,
        );

        return array_values(array_filter(array_map(trim(...), $parts[0])));
    }
}
