import pytest

from smellgauge.workspace.file_classifier import classify_path

PATHS = {
    None: """tensor_spec.py api/pod_spec.go pkg/pods/controller.go test_plan.go test/e2e/run.go
        internal/vendor/service.go src/main/java/acme/vendor/Service.java src/lab/BloodTest.java
        src/main/java/lab/BloodTest.java src/main/java/lab/test/A.java src/com/acme/vendor/A.java
        src/commonMain/kotlin/test/AbTest.kt src/main/scala/thirdparty/A.scala Lab/BloodTest.cs
        Vendor/Invoice.cs Pods/Pod.cs app/Models/BloodTest.php app/Http/Vendor/A.php
        app/models/blood_test.rb app/controllers/vendor/a.rb src/pages/vendor/list.tsx
        src/pod_spec.ts src/test_plan.ts find-min.js form.designer.ts src/self_test.c api.spec.py
        src/test_plan.rs src/tensor_spec.cc BloodTest.swift BloodTest.m t_test.R lua/pod_spec.lua
        test_plan.erl test_plan.pl src/t_test.f90 test_plan.sol test_plan.zig src/ pkg/pods/""",
    "test": """test_a.py a_test.py app/tests.py conftest.py tests/a.py a_test.go pkg/testdata/a.go
        src/test/java/A.java app/src/androidTest/java/A.kt src/jvmTest/kotlin/A.kt AppTest.java
        tests/fixture/src/main/java/A.java App.Tests/A.cs ATests.cs a.spec.ts a.test.jsx
        src/main/a.test.ts __tests__/a.js a.spec.vue spec/a_spec.rb a_unittest.cc test_a.c
        AppTests/A.swift ATests.m tests/ATest.php src/tests.rs spec/a_spec.lua a_SUITE.erl t/a.pl
        tests/testthat/test-a.R A.t.sol test_a.gd test_a.f90 a_test.zig
        spec/lib/a_spec.rb tests/ testdata/""",
    "vendored": """vendor/a.py pip/_vendor/a.py cmd/vendor/example.com/m/a.go vendor/A.java
        third_party/A.java ios/Pods/A/a.m Pods/A/a.h Vendor/a.swift web/vendor/acme/lib/A.php
        src/main/webapp/vendor/a.js ThirdParty/a.cpp node_modules/a/test/a.js node_modules/a/""",
    "generated": "a_pb2.py a_pb2_grpc.py a.pb.go a.pb.h a.min.js a.bundle.js A.Designer.cs A.g.cs",
}


@pytest.mark.parametrize("expected", PATHS)
def test_path_is_classified_by_the_conventions_of_its_language(expected):
    paths = PATHS[expected].split()
    assert {path: classify_path(path) for path in paths} == dict.fromkeys(paths, expected)
