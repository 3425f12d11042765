#!/usr/bin/env php
<?php

// Prints docs/functions.md, from the signatures and docblocks of the library:
//
//     tools/function-reference.php > docs/functions.md

declare(strict_types=1);

use Flow\ETL\API\Config\ConfigBuilder;
use Flow\ETL\API\DataFrame;
use Flow\ETL\API\GroupedDataFrame;
use Flow\ETL\Functions\BuiltinFunction;
use Flow\ETL\Functions\Reference\ColumnReference;
use Flow\ETL\Functions\ScalarFunctionChain;
use Flow\ETL\Functions\Window;
use Flow\ETL\IO\Extractor;
use Flow\ETL\IO\Loader;
use Flow\ETL\Values\Rows;
use Flow\ETL\Values\Schema;
use Flow\Tests\Api\Library;
use Flow\Tests\Api\Visibility;

require __DIR__ . '/../vendor/autoload.php';

/** Every file of functions, below php/Flow, in the order of the page. Formats take their titles from their folders. */
const FUNCTION_FILES = [
    'ETL/DSL/frames.php' => 'Frames',
    'ETL/DSL/config.php' => 'Configuration',
    'ETL/DSL/algorithms.php' => 'Algorithms',
    'ETL/DSL/progress.php' => 'Progress',
    'ETL/Adapter/*/functions.php' => null,
    'Floe/DSL/functions.php' => 'Floe',
    'ETL/Adapter/Excel/DSL/functions.php' => 'Excel',
    'ETL/Adapter/JSON/JsonSchema/functions.php' => 'JSON Schema',
    'ETL/Adapter/Doctrine/functions.php' => 'Doctrine DBAL',
    'ETL/Adapter/PostgreSql/functions.php' => 'PostgreSQL',
    'PostgreSql/DSL/functions.php' => 'PostgreSQL client',
    'ETL/Adapter/Http/functions.php' => 'HTTP',
    'Bridge/Symfony/HttpFoundation/functions.php' => 'Symfony responses',
    'ETL/DSL/memory.php' => 'Arrays and printing',
    'ETL/DSL/sources.php' => 'Other sources',
    'ETL/DSL/files.php' => 'Save modes and partitions',
    'Filesystem/DSL/functions.php' => 'Paths and filesystems',
    'Filesystem/Bridge/AsyncAWS/DSL/functions.php' => 'Amazon S3',
    'Filesystem/Bridge/Azure/DSL/functions.php' => 'Azure Blob Storage',
    'Azure/SDK/DSL/functions.php' => 'Azure accounts',
    'ETL/DSL/expressions.php' => 'Expressions',
    'ETL/DSL/choices.php' => 'Choices',
    'ETL/DSL/numbers.php' => 'Numbers',
    'ETL/DSL/strings.php' => 'Strings',
    'ETL/DSL/dates.php' => 'Dates',
    'ETL/DSL/arrays.php' => 'Nested values',
    'ETL/DSL/identity.php' => 'Hashes and identifiers',
    'ETL/DSL/aggregates.php' => 'Aggregates',
    'ETL/DSL/windows.php' => 'Windows',
    'ETL/DSL/joins.php' => 'Joins',
    'ETL/DSL/transformations.php' => 'Branches and transformations',
    'ETL/DSL/checks.php' => 'Checks and error handlers',
    'ETL/DSL/schema.php' => 'Schemas',
    'Types/DSL/types.php' => 'Types',
    'ETL/DSL/helpers.php' => 'PHP values',
    'ETL/DSL/pipe_verbs.php' => 'Verbs as functions',
    'ETL/DSL/pipe_triggers.php' => 'Triggers as functions',
];

/** What the engine calls on a reader or a loader. */
const ENGINE_METHODS = ['extract', 'isRepeatable', 'schema', 'statistics', 'load', 'closure', 'discard', 'uri'];

const CLASSES = [
    DataFrame::class,
    GroupedDataFrame::class,
    Window::class,
    ConfigBuilder::class,
    Rows::class,
    Schema::class,
];

/** Taken from the source, since Reflection prints types and defaults differently in each PHP version. */
function signature(ReflectionFunctionAbstract $function): string
{
    $lines = file($function->getFileName());
    $source = implode('', array_slice($lines, $function->getStartLine() - 1));
    preg_match('/function (\w+\(.*?)\s*\{$/ms', $source, $match);

    $signature = preg_replace(['/\(\n\s*/', '/,\n\s*\)/', '/\n\s*/'], ['(', ')', ' '], $match[1]);
    preg_match_all(
        '/@param (.+?) ((?:\.\.\.)?\$\w+)(?= |$)(?![,)])/m',
        (string) $function->getDocComment(),
        $tags,
        PREG_SET_ORDER,
    );

    // A verb has its types in its docblock, so that it can word the error for a wrong one.
    foreach ($tags as [, $type, $name]) {
        $plain = preg_replace(
            ['/<(?:[^<>]|(?R))*>/', '/\(.*\): (\(.*\)|[^|]*)/', '/\blist\b/'],
            ['', '', 'array'],
            $type,
        );
        $signature = preg_replace('/\bmixed (?=' . preg_quote($name, '/') . '\b)/', "{$plain} ", $signature);
    }

    // An alias means nothing outside its file.
    preg_match_all('/^use (\S+) as (\w+);/m', implode('', $lines), $aliases, PREG_SET_ORDER);

    foreach ($aliases as [, $class, $alias]) {
        $signature = preg_replace("/(?<![\\w\\\\]){$alias}\\b/", addslashes($class), $signature);
    }

    return $signature;
}

/** The docblock up to its first tag. */
function summary(ReflectionFunctionAbstract $function): string
{
    $text = preg_replace('~^/\*\*|\*/$|^\s*\*(?!/)~m', '', (string) $function->getDocComment());

    return trim(preg_replace(['/^\s*@.*/ms', '/\s+/'], ['', ' '], $text));
}

/** @param array<ReflectionFunctionAbstract> $functions */
function entries(array $functions): string
{
    $entries = '';

    foreach ($functions as $function) {
        if (!Visibility::isMarked($function)) {
            $summary = summary($function);
            $entries .= '- `' . signature($function) . '`' . ($summary === '' ? '' : "<br>{$summary}") . "\n";
        }
    }

    return $entries;
}

/** @return list<ReflectionMethod> */
function methods(ReflectionClass $class): array
{
    $methods = array_column($class->getMethods(ReflectionMethod::IS_PUBLIC), null, 'name');
    unset($methods['__construct']);
    ksort($methods);

    return array_values(array_filter($methods, static fn(ReflectionMethod $method): bool => Visibility::isPublic(
        $class,
        $method,
    )));
}

/** @return array<string, string> the text under each title */
function function_sections(): array
{
    $root = dirname(__DIR__) . '/php/Flow/';
    $titles = [];

    foreach (FUNCTION_FILES as $pattern => $title) {
        foreach (glob($root . $pattern) as $path) {
            $file = substr($path, strlen($root));

            if ($title !== null || !isset(FUNCTION_FILES[$file])) {
                $titles[$file] = $title ?? basename(dirname($file));
            }
        }
    }

    $families = array_fill_keys($titles, []);

    foreach (get_defined_functions()['user'] as $name) {
        if (str_starts_with($name, 'flow\\')) {
            $function = new ReflectionFunction($name);
            $file = substr($function->getFileName(), strlen($root));
            $title = $titles[$file] ?? throw new LogicException("Add {$file} to FUNCTION_FILES.");
            $families[$title][] = $function;
        }
    }

    return array_map(
        static fn(array $family): string => "In `{$family[0]->getNamespaceName()}`.\n\n" . entries($family),
        $families,
    );
}

/** @return array<string, string> */
function expression_sections(): array
{
    $sections = [];
    $chain = new ReflectionClass(ScalarFunctionChain::class);

    foreach ($chain->getTraits() as $trait) {
        $sections[str_replace('Methods', ' methods', $trait->getShortName())] = entries(array_filter(
            methods($chain),
            static fn(ReflectionMethod $method): bool => $trait->hasMethod($method->name),
        ));
    }

    $sections['Only on columns'] = entries(array_filter(
        methods(new ReflectionClass(ColumnReference::class)),
        static fn(ReflectionMethod $method): bool => !method_exists(BuiltinFunction::class, $method->name),
    ));

    return $sections;
}

/** @return array<string, string> */
function class_sections(): array
{
    $sections = [];

    foreach (CLASSES as $name) {
        $class = new ReflectionClass($name);
        $sections[$class->getShortName()] = "`{$name}`\n\n" . entries(methods($class));
    }

    return $sections;
}

/** @return array<string, ReflectionClass> by name, in order */
function public_classes(): array
{
    $classes = array_column(Library::classes(), null, 'name');
    ksort($classes);

    return array_filter($classes, static fn(ReflectionClass $class): bool => !Visibility::isMarked($class));
}

/**
 * The methods of the readers or the loaders that the functions return.
 *
 * @return array<string, array<string, string>> for each class that has some, the entry of each method
 */
function options(string $interface): array
{
    $returned = array_map(
        static fn(ReflectionFunction $function): string => (string) $function->getReturnType(),
        Library::functions(),
    );
    $options = [];

    foreach (array_intersect_key(public_classes(), array_flip($returned)) as $name => $class) {
        foreach ($class->implementsInterface($interface) ? methods($class) : [] as $method) {
            if (!in_array($method->name, ENGINE_METHODS, true) && (string) $method->getReturnType() !== 'never') {
                $options[$name][$method->name] = str_replace('): static`', '): self`', entries([$method]));
            }
        }
    }

    return $options;
}

/** @return array<string, string> where a method that several classes share is described once */
function option_sections(string $interface, string $sharedTitle): array
{
    $options = options($interface);
    $shared = [];
    $sections = [];

    foreach (array_keys(array_merge(...array_values($options))) as $method) {
        $counts = array_count_values(array_column($options, $method));

        if (max($counts) > 1) {
            $shared[$method] = array_search(max($counts), $counts, true);
        }
    }

    foreach ($options as $class => $entries) {
        $common = array_keys(array_intersect_assoc($entries, $shared));
        $sections[substr(strrchr($class, '\\'), 1)] =
            rtrim(
                "`{$class}`"
                    . ($common === [] ? '' : ' has the shared `' . implode('()`, `', $common) . '()`.')
                    . "\n\n"
                    . implode('', array_diff_assoc($entries, $shared)),
            ) . "\n";
    }

    ksort($shared);
    ksort($sections);

    return [$sharedTitle => implode('', $shared), ...$sections];
}

function enums(): string
{
    $table = "| Enum | Namespace | Cases |\n|-|-|-|\n";
    $rows = [];

    foreach (public_classes() as $name => $class) {
        if ($class->isEnum()) {
            $cases = implode('`, `', array_column($name::cases(), 'name'));
            $rows[] = "| `{$class->getShortName()}` | `{$class->getNamespaceName()}` | `{$cases}` |\n";
        }
    }

    sort($rows);

    return $table . implode('', $rows);
}

/** Where the classes are that this text names. */
function namespaces(string $text): string
{
    $table = "| Namespace | Classes |\n|-|-|\n";
    $words = array_flip(preg_split('/\W+/', $text));
    $names = [];

    foreach (public_classes() as $class) {
        if (!$class->isEnum() && isset($words[$class->getShortName()])) {
            $names[$class->getNamespaceName()][] = $class->getShortName();
        }
    }

    ksort($names);

    foreach ($names as $namespace => $classes) {
        $table .= "| `{$namespace}` | `" . implode('`, `', $classes) . "` |\n";
    }

    return $table;
}

$parts = [
    'Functions' => function_sections(),
    'Methods of every expression' => expression_sections(),
    'Classes' => class_sections(),
    'Readers' => option_sections(Extractor::class, 'Shared by readers'),
    'Loaders' => option_sections(Loader::class, 'Shared by loaders'),
];
preg_match_all('/^- `(.*?)`/m', implode('', array_merge(...array_values($parts))), $signatures);
$parts['What to import'] = ['Enums' => enums(), 'Classes in signatures' => namespaces(implode(' ', $signatures[1]))];

echo "# Function reference\n\n";
echo "Generated from the source by `tools/function-reference.php`. Parameter names are part of the API.\n";
echo "[Transforming](transforming.md#expressions) has the rules that all expressions share.\n";
echo
    "A `BuiltinFunction` is a `ScalarFunction` with the [methods of every expression](#methods-of-every-expression).\n\n"
;

foreach ($parts as $part => $sections) {
    $links = array_map(
        static fn(string $title): string => "[{$title}](#" . strtolower(strtr($title, ' ', '-')) . ')',
        array_keys($sections),
    );
    echo "- **{$part}:** " . implode(', ', $links) . "\n";
}

foreach ($parts as $part => $sections) {
    echo "\n## {$part}\n";

    foreach ($sections as $title => $text) {
        echo "\n### {$title}\n\n{$text}";
    }
}
