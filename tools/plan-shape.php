<?php

declare(strict_types=1);

// Writes stubs/Shape.php from the Rust types. A changed shape needs a new plan version, unless --unreleased says that
// no release has this version yet.

use Flow\Tests\Native\PlanShape;

require __DIR__ . '/../tests/Native/RustSources.php';
require __DIR__ . '/../tests/Native/PlanShape.php';

$shape = PlanShape::ofEngine();

if (!in_array('--unreleased', $argv, true) && $shape->needsNewVersion(file_get_contents(PlanShape::FILE))) {
    fwrite(STDERR, "The shape has changed. Raise VERSION in src/plan/mod.rs and Extension::PLAN_VERSION first.\n");
    exit(1);
}

file_put_contents(PlanShape::FILE, $shape->toString());
